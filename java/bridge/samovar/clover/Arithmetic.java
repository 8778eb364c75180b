package samovar.clover;

import java.math.BigDecimal;
import java.math.MathContext;

/** On Longs, Doubles and BigDecimals. The left side's kind is that of the result, and nothing wraps round. */
public final class Arithmetic {
  private Arithmetic() {}

  public static BigDecimal exact(Number number) {
    if (number instanceof BigDecimal decimal) return decimal;
    return number instanceof Long whole ? BigDecimal.valueOf(whole) : new BigDecimal(number.toString());
  }

  /** Cuts the fraction. */
  public static long whole(Number number) {
    if (number instanceof Long || number instanceof Integer || Math.abs(number.doubleValue()) < 0x1p53) {
      return number.longValue();
    }
    return exact(number).toBigInteger().longValueExact();
  }

  public static int compare(Number left, Number right) {
    if (left instanceof Double || right instanceof Double) {
      return Double.compare(left.doubleValue(), right.doubleValue());
    }
    return exact(left).compareTo(exact(right));
  }

  public static Number apply(char sign, Number left, Number right) {
    if (left == null || right == null) return null;
    if (left instanceof BigDecimal decimal) return apply(sign, decimal, exact(right));
    if (left instanceof Double) return apply(sign, left.doubleValue(), right.doubleValue());
    return apply(sign, left.longValue(), whole(right));
  }

  private static BigDecimal apply(char sign, BigDecimal a, BigDecimal b) {
    return switch (sign) {
      case '+' -> a.add(b);
      case '-' -> a.subtract(b);
      case '*' -> a.multiply(b);
      case '/' -> a.divide(b, MathContext.DECIMAL128);
      default -> a.remainder(b);
    };
  }

  private static double apply(char sign, double a, double b) {
    return switch (sign) {
      case '+' -> a + b;
      case '-' -> a - b;
      case '*' -> a * b;
      case '/' -> a / b;
      default -> a % b;
    };
  }

  private static long apply(char sign, long a, long b) {
    return switch (sign) {
      case '+' -> Math.addExact(a, b);
      case '-' -> Math.subtractExact(a, b);
      case '*' -> Math.multiplyExact(a, b);
      case '/' -> a / b;
      default -> a % b;
    };
  }
}
