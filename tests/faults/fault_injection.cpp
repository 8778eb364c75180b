// Preloaded into a run, this spoils one of its I/O calls. The environment says which:
//
//   FAULT_KIND    full, error, short, drop or kill
//   FAULT_AT      the number of the call, among those that this kind can spoil
//   FAULT_FOLDER  only files below it count, and sockets
//   FAULT_NOTE    a file that gets the name of the call and of its file
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>

namespace {

enum Trait : unsigned { Plain = 0, NeedsRoom = 1, Transfers = 2 };
enum class Effect { None, Fails, Halves };

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

struct Fault {
  Fault() { unsetenv("LD_PRELOAD"); }  // Spares the programs that the run starts.

  std::string kind = setting("FAULT_KIND"), folder = setting("FAULT_FOLDER"), note = setting("FAULT_NOTE");
  long at = std::strtol(setting("FAULT_AT").c_str(), nullptr, 10);
  std::atomic<long> calls = 0;
};

// Never destroyed, as there is I/O until the very end.
Fault& fault() {
  static Fault& only = *new Fault;
  return only;
}

std::string path_of(int descriptor) {
  std::string path(PATH_MAX, '\0');
  const std::string link = descriptor == AT_FDCWD ? "/proc/self/cwd" : "/proc/self/fd/" + std::to_string(descriptor);
  path.resize(std::max<ssize_t>(readlink(link.c_str(), path.data(), path.size()), 0));
  return path;
}

std::string path_of(int folder, const char* name) { return std::filesystem::path(path_of(folder)) / name; }

bool can_spoil(const std::string& path, unsigned traits) {
  const std::string& kind = fault().kind;
  if (path.starts_with("socket:")) return (traits & Transfers) != 0 && (kind == "drop" || kind == "kill");
  if (!path.starts_with(fault().folder) || kind == "drop") return false;
  return kind == "full" ? (traits & NeedsRoom) != 0 : kind != "short" || (traits & Transfers) != 0;
}

// A disk stays full, and the write that fills it is a short one.
Effect effect_on(const char* call, const std::string& path, unsigned traits, int descriptor = -1) {
  if (!can_spoil(path, traits)) return Effect::None;
  const std::string& kind = fault().kind;
  const long number = ++fault().calls;
  if (number < fault().at || (number > fault().at && kind != "full")) return Effect::None;
  if (FILE* note = number == fault().at ? std::fopen(fault().note.c_str(), "w") : nullptr) {
    std::ignore = std::fputs((call + (" " + path)).c_str(), note);
    std::ignore = std::fclose(note);
  }
  if (kind == "kill") std::ignore = raise(SIGKILL);
  if (path.starts_with("socket:")) {
    shutdown(descriptor, SHUT_RDWR);
    return Effect::None;
  }
  errno = kind == "full" ? ENOSPC : EIO;
  return kind != "error" && number == fault().at && (traits & Transfers) != 0 ? Effect::Halves : Effect::Fails;
}

template <class Result, class... Arguments>
Result original(const char* call, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, call))(arguments...);
}

template <class... Arguments>
int attempt(const char* call, const std::string& path, unsigned traits, Arguments... arguments) {
  return effect_on(call, path, traits) == Effect::Fails ? -1 : original<int>(call, arguments...);
}

template <class Bytes, class... More>
ssize_t transfer(const char* call, unsigned traits, int descriptor, Bytes bytes, size_t size, More... more) {
  const Effect effect = effect_on(call, path_of(descriptor), traits | Transfers, descriptor);
  if (effect == Effect::Fails) return -1;
  return original<ssize_t>(call, descriptor, bytes, effect == Effect::Halves ? (size + 1) / 2 : size, more...);
}

int open_at(int folder, const char* name, int flags, mode_t mode) {
  return attempt("openat", path_of(folder, name), (flags & O_CREAT) != 0 ? NeedsRoom : Plain, folder, name, flags,
                 mode);
}

}  // namespace

// Defines a function of the C library under another name, so that it need not match its declaration there.
#define REPLACE(Result, call, ...)                             \
  extern "C" Result faulty_##call(__VA_ARGS__) __asm__(#call); \
  extern "C" Result faulty_##call(__VA_ARGS__)

REPLACE(int, open, const char* name, int flags, mode_t mode) { return open_at(AT_FDCWD, name, flags, mode); }
REPLACE(int, open64, const char* name, int flags, mode_t mode) { return open_at(AT_FDCWD, name, flags, mode); }
REPLACE(int, openat, int folder, const char* name, int flags, mode_t mode) {
  return open_at(folder, name, flags, mode);
}
REPLACE(int, stat, const char* name, void* facts) {
  return attempt("stat", path_of(AT_FDCWD, name), Plain, name, facts);
}
REPLACE(int, access, const char* name, int mode) {
  return attempt("access", path_of(AT_FDCWD, name), Plain, name, mode);
}
REPLACE(int, mkdir, const char* name, mode_t mode) {
  return attempt("mkdir", path_of(AT_FDCWD, name), NeedsRoom, name, mode);
}
REPLACE(int, rename, const char* from, const char* to) {
  return attempt("rename", path_of(AT_FDCWD, to), Plain, from, to);
}
REPLACE(int, fsync, int file) { return attempt("fsync", path_of(file), NeedsRoom, file); }
REPLACE(int, fdatasync, int file) { return attempt("fdatasync", path_of(file), NeedsRoom, file); }
REPLACE(void*, readdir, DIR* folder) {
  const int before = errno;
  if (effect_on("readdir", path_of(dirfd(folder)), Plain) == Effect::Fails) return nullptr;
  errno = before;
  return original<void*>("readdir", folder);
}
// A network file system reports here what it could not write.
REPLACE(int, close, int file) {
  const int before = errno;
  const bool writes = (fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY;
  const bool fails = writes && effect_on("close", path_of(file), NeedsRoom) == Effect::Fails;
  if (!fails) errno = before;
  return original<int>("close", file) != 0 || fails ? -1 : 0;
}

REPLACE(ssize_t, read, int file, void* bytes, size_t size) { return transfer("read", Plain, file, bytes, size); }
REPLACE(ssize_t, write, int file, void* bytes, size_t size) { return transfer("write", NeedsRoom, file, bytes, size); }
REPLACE(ssize_t, pread, int file, void* bytes, size_t size, off_t at) {
  return transfer("pread", Plain, file, bytes, size, at);
}
REPLACE(ssize_t, pwrite, int file, void* bytes, size_t size, off_t at) {
  return transfer("pwrite", NeedsRoom, file, bytes, size, at);
}
// SQLite's two. It takes a short read for the end of the file, which only a failing disk brings about.
REPLACE(ssize_t, pread64, int file, void* bytes, size_t size, off_t at) {
  if (effect_on("pread64", path_of(file), Plain) == Effect::Fails) return -1;
  return original<ssize_t>("pread64", file, bytes, size, at);
}
REPLACE(ssize_t, pwrite64, int file, void* bytes, size_t size, off_t at) {
  return transfer("pwrite64", NeedsRoom, file, bytes, size, at);
}
REPLACE(ssize_t, sendfile, int to, int from, off_t* at, size_t size) {
  const Effect effect = effect_on("sendfile", path_of(to), NeedsRoom | Transfers);
  if (effect == Effect::Fails) return -1;
  return original<ssize_t>("sendfile", to, from, at, effect == Effect::Halves ? (size + 1) / 2 : size);
}
REPLACE(ssize_t, recv, int socket, void* bytes, size_t size, int flags) {
  return transfer("recv", Plain, socket, bytes, size, flags);
}
REPLACE(ssize_t, send, int socket, void* bytes, size_t size, int flags) {
  return transfer("send", Plain, socket, bytes, size, flags);
}
