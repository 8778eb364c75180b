#include <gtest/gtest.h>

#include <random>
#include <thread>

#include "base/byte_stream.hpp"
#include "connect/java/jvm.hpp"
#include "data/column_builder.hpp"

namespace samovar::java {
namespace {

Classes classes() { return Classes({.options = "-XX:TieredStopAtLevel=1 -Xcheck:jni"}); }

template <class T, class Make>
Column random_column(std::mt19937_64& random, size_t rows, const Make& make) {
  ColumnBuilder<T> builder(rows);
  for (size_t row = 0; row < rows; ++row) {
    if (random() % 5 == 0) {
      builder.set_null(row);
    } else {
      builder.set(row, make());
    }
  }
  return random() % 4 == 0 && rows > 0 ? builder.finish().constant_of(0) : builder.finish();
}

Batch random_batch(std::mt19937_64& random) {
  const size_t rows = random() % 200;
  const auto whole = [&] { return static_cast<int64_t>(random()) >> (random() % 64); };
  std::string text;
  return {rows,
          {random_column<Text>(random, rows,
                               [&] { return std::string_view(text = std::string(random() % 30, 'x') + "é😀"); }),
           random_column<int64_t>(random, rows, whole),
           random_column<double>(random, rows, [&] { return static_cast<double>(whole()) / 7; }),
           random_column<Decimal>(random, rows, [&] { return Decimal(Int128{whole()} * whole(), random() % 30 - 5); }),
           random_column<bool>(random, rows, [&] { return random() % 2 == 0; }),
           random_column<Date>(random, rows, [&] { return Date{whole() / 1000}; }),
           random_column<Timestamp>(random, rows, [&] { return Timestamp{Int128{whole()} * 3}; })}};
}

void expect_same(const Batch& expected, const Batch& actual) {
  ASSERT_EQ(actual.rows, expected.rows);
  for (size_t index = 0; index < expected.columns.size(); ++index) {
    const Column &left = expected.columns[index], &right = actual.columns.at(index);
    ASSERT_EQ(left.type(), right.type());
    for (size_t row = 0; row < expected.rows; ++row) {
      ASSERT_EQ(left.is_null(row), right.is_null(row));
      with_storage_type(left.type(), [&]<class T>() { ASSERT_TRUE(left.view<T>()[row] == right.view<T>()[row]); });
    }
  }
}

TEST(JavaBridge, BatchesComeBackUnchangedAlsoThroughJavaObjects) {
  const Classes java = classes();
  std::mt19937_64 random(1);
  for (int round = 0; round < 20; ++round) {
    const Batch batch = random_batch(random);
    const Object sent = batch;
    expect_same(batch, sent.batch());
    const Object copy = sent.call("emptyCopy");
    for (size_t row = 0; row < batch.rows; ++row) {
      for (size_t index = 0; index < batch.columns.size(); ++index) {
        copy.call("column", {index}).call("add", {sent.call("column", {index}).call("get", {row})});
      }
      copy.call("endRow");
    }
    expect_same(batch, copy.batch());
  }
}

TEST(JavaBridge, ExceptionsBecomeErrors) {
  try {
    classes().call("java.lang.Long", "parseLong", {"1x"});
    FAIL();
  } catch (const Exception& error) {
    EXPECT_EQ(error.kind, ErrorKind::Invalid);
    EXPECT_EQ(error.message, "java.lang.NumberFormatException: For input string: \"1x\"");
  }
  try {
    classes().make("no.Such");
    FAIL();
  } catch (const Exception& error) {
    EXPECT_EQ(error.kind, ErrorKind::Environment);
    EXPECT_NE(error.message.find("SAMOVAR_CLASSPATH"), std::string::npos);
  }
}

TEST(JavaBridge, CallbacksReturnAndThrow) {
  classes();
  const Object callback = Object::callback([](std::span<const Object> arguments) -> Object {
    if (arguments.empty()) throw unsupported("none");
    return arguments[0].text() + "!";
  });
  EXPECT_EQ(callback.call("call", {std::vector<Object>{"日本"}}).text(), "日本!");
  EXPECT_THROW(callback.call("call", {std::vector<Object>{}}), Error);
}

TEST(JavaBridge, CancellingEndsAWait) {
  const Classes java = classes();
  const std::atomic<bool> cancelled = true;
  std::thread([&] {
    const StopWhen stop(cancelled);
    EXPECT_THROW(java.call("java.lang.Thread", "sleep", {600'000, 0}), Cancelled);
  }).join();
}

}  // namespace
}  // namespace samovar::java
