package demo;

/** Methods for Graal to compile and the lifter to translate. Every public one is called by {@link Driver}. */
public class Kernels {
  public static int intArithmetic(int a, int b) { return (a + b) * (a - 7) ^ ~b | -a & 0x70f0; }
  public static long longArithmetic(long a, long b) { return (a + b) * (a - 7) ^ ~b | -a & 0x123456789abL; }
  public static int multiples(int a) { return a * 3 + (a * 8 ^ a * 31) - (a * 1000003 | a * -5) + 1; }
  public static long mixed(int a, long b) { return a * b + (int) b + (a & 0xffffffffL) + (b >>> 32); }
  public static long unsignedProduct(int a, int b) { return ((a + b) & 0xffffffffL) * (b & 0xffffffffL); }
  public static long wideLiterals(long a) { return (a & 0xffffffffL) + (a | 0x80000000L) * 0x9e3779b97f4a7c15L; }
  public static int intShifts(int a, int n) { return (a << n) + (a >> n) * (a >>> n) + (a << 1) - (a >>> 31); }
  public static long longShifts(long a, int n) { return (a << n) + (a >> n) * (a >>> n) + (a >> 1) - (a << 40); }
  public static int intRotates(int a, int n) { return Integer.rotateLeft(a, n) ^ Integer.rotateRight(a, 7) + (a << 5 | a >>> 27); }
  public static long longRotates(long a, int n) { return Long.rotateRight(a, n) ^ Long.rotateLeft(a, 13); }
  public static int intDivision(int a, int b) { return a / b + a % b * 3; }
  public static long longDivision(long a, long b) { return a / b ^ a % b; }
  public static int intByConstants(int a) { return a / 7 + a % 10 + a / -3 + a / 16 + a % 8 + a / 1000000007; }
  public static long longByConstants(long a) { return a / 7 + a % 10 + a / -3 + a / 16 + a % 8 + a % 1000000007L; }
  public static int intUnsigned(int a, int b) { return Integer.divideUnsigned(a, b | 1) + Integer.remainderUnsigned(a, b | 2) + Integer.compareUnsigned(a, b); }
  public static long longUnsigned(long a, long b) { return Long.divideUnsigned(a, b | 1) + Long.remainderUnsigned(a, b | 2); }
  public static int floors(int a, int b) { return Math.floorMod(a, b | 1) + Math.floorDiv(a, 5); }
  public static long highProduct(long a, long b) { return Math.multiplyHigh(a, b); }
  public static int exactInt(int a, int b) { return Math.addExact(a, b) ^ Math.subtractExact(a, 9) ^ Math.multiplyExact(a % 1000, b); }
  public static long exactLong(long a, long b) { return Math.addExact(a, 1) ^ Math.subtractExact(a, b); }
  public static int intExtremes(int a, int b) { return Math.min(a, b) * 3 + Math.max(a, 10) + Math.abs(b) + Integer.signum(a); }
  public static long longExtremes(long a, long b) { return Math.min(a, b) * 3 + Math.max(a, 10) + Math.abs(b) + Long.signum(a); }
  public static double doubleExtremes(double a, double b) { return Math.min(a, b) - Math.max(a, 0.0) * Math.abs(b); }
  public static float floatExtremes(float a, float b) { return Math.max(a, b) + Math.abs(-a); }
  public static int intBits(int a) { return Integer.bitCount(a) + 64 * Integer.numberOfLeadingZeros(a) + 4096 * Integer.numberOfTrailingZeros(a); }
  public static int longBits(long a) { return Long.bitCount(a) + 128 * Long.numberOfLeadingZeros(a) + 16384 * Long.numberOfTrailingZeros(a); }
  public static int intTricks(int a, int b) { return (a & a - 1) + (a & -a) * (b ^ b - 1) + (~a & b) + Integer.highestOneBit(b); }
  public static long longTricks(long a, long b) { return (a & a - 1) + (a & -a) * (b ^ b - 1) + (~a & b); }
  public static long swaps(int a, long b) { return Integer.reverseBytes(a) + Long.reverseBytes(b) + Short.reverseBytes((short) a); }

  public static int narrowing(int a, long b) { return (byte) a + (short) a * (char) a + (byte) b + (char) b; }
  public static long widening(byte a, short b, char c, boolean d) { return d ? (long) a * b + c : a + (long) c; }
  public static byte toByte(int a) { return (byte) (a * 3); }
  public static char toChar(int a) { return (char) (a - 5); }
  public static short toShort(long a) { return (short) (a >> 3); }
  public static double toDouble(int a, long b, float c) { return (double) a + b - c; }
  public static float toFloat(int a, long b, double c) { return (float) a * b + (float) c; }
  public static int doubleToInt(double a) { return (int) a; }
  public static long doubleToLong(double a) { return (long) a; }
  public static long floatToIntegers(float a) { return (int) a * 3L + (long) a; }
  public static long rawBits(double a, float b) { return Double.doubleToLongBits(a) + Float.floatToIntBits(b); }
  public static double fromBits(long a, int b) { return Double.longBitsToDouble(a) + Float.intBitsToFloat(b); }

  public static double doubleArithmetic(double a, double b) { return -(a * 2.5 + b / 3) - a / b + 1e-3; }
  public static float floatArithmetic(float a, float b) { return -(a * 0.1f + b / 3) - a / b + 1f; }
  public static double hypotenuse(double a, double b) { return Math.sqrt(a * a + b * b); }
  public static float floatRoot(float a) { return (float) Math.sqrt(a); }
  public static double roundings(double a) { return Math.floor(a) + 3 * Math.ceil(a) - 7 * Math.rint(a); }
  public static double floorOf(double a) { return Math.floor(a); }
  public static double ceilingOf(double a) { return Math.ceil(a); }
  public static double nearest(double a) { return Math.rint(a); }
  public static long rounded(double a) { return Math.round(a); }
  public static double constants(int a) { return a < 0 ? Double.NaN : a == 0 ? -0.0 : a < 5 ? 0.0 : a < 50 ? Double.NEGATIVE_INFINITY : Math.PI; }
  public static int doubleOrder(double a, double b) { return (a < b ? 1 : 0) + (a <= b ? 2 : 0) + (a > b ? 4 : 0) + (a >= b ? 8 : 0) + (a == b ? 16 : 0) + (a != b ? 32 : 0); }
  public static int floatOrder(float a, float b) { return (!(a < b) ? 1 : 0) + (!(a >= b) ? 2 : 0) + (a == b ? 4 : 0) + (a != a ? 8 : 0) + (b > 1.5f ? 16 : 0); }
  public static double doubleChoice(double a, double b) { return a > b ? a - b : a == b ? 1 : !(a < 0) ? b : a * b; }
  public static int compares(double a, double b, long c, long d) { return Double.compare(a, b) * 3 + Long.compare(c, d); }
  public static boolean isLess(double a, double b) { return a < b; }
  public static boolean isEven(long a) { return (a & 1) == 0; }
  public static boolean inRange(int a, int b) { return a >= 0 && a < 100 || b == a; }
  public static int intOrder(int a, int b) { return (a < b ? 1 : 0) + (a <= b ? 2 : 0) + (a > 5 ? 4 : 0) + (a == b ? 16 : 0) + ((a & b) != 0 ? 32 : 0); }
  public static long ternaries(long a, int b, boolean c) { return (c ? a : b) + (a > 0x100000000L ? 1L : 0L) + (b < 0 ? -1 : 5); }
  public static boolean isLetter(char c, byte b) { return c >= 'a' && c <= 'z' || b == -1; }

  public static int dense(int a, int b) {
    switch (a) {
      case -2: return b + 1;
      case -1: return b * 7;
      case 0: case 4: return b - 9;
      case 1: b++;
      case 2: return b << 2;
      case 3: return ~b;
      case 6: return 66;
      case 7: return b / 3;
      case 8: return b ^ 5;
      default: return -1;
    }
  }
  public static int sparse(int a) {
    switch (a) {
      case Integer.MIN_VALUE: return 1;
      case -1: return 20;
      case 7: case 8: case 9: return 300;
      case 100: return 4000;
      case 65536: return a + 5;
      default: return 0;
    }
  }
  public static int hashed(int a) {
    switch (a * 100) {
      case 0: return 3;
      case 100: return 14;
      case 200: return 15;
      case 300: return 92;
      case 500: return 65;
      case 700: return 35;
      case 800: return 89;
      case 900: return 79;
      case 1100: return 32;
      case 1200: return 38;
      default: return a;
    }
  }
  public static int machine(byte[] code) {
    int top = 1;
    for (byte op : code) {
      switch (op & 7) {
        case 0: top += 3; break;
        case 1: top *= 5; break;
        case 2: top ^= op; break;
        case 3: top >>= 1; break;
        case 4: top = -top; break;
        case 5: continue;
        default: top--;
      }
      top++;
    }
    return top;
  }

  public static int nested(int n, int m) {
    int total = 0;
    for (int i = 0; i < (n & 15); i++) for (int j = i; j < (m & 31); j += 2) total += i * j ^ total >> 3;
    return total;
  }
  public static long unrolled(long a) {
    for (int i = 0; i < 6; i++) a = a * 31 + i;
    return a;
  }
  public static long fibonacci(int n) {
    long a = 0, b = 1;
    for (int i = n & 63; i > 0; i--) { long next = a + b; a = b; b = next; }
    return a;
  }
  public static long power(long base, int exponent) {
    long result = 1;
    for (base %= 1000003; exponent != 0; exponent >>>= 1, base = base * base % 1000003) if ((exponent & 1) != 0) result = result * base % 1000003;
    return result;
  }
  public static int escape(double x, double y) {
    double re = 0, im = 0;
    int steps = 0;
    while (steps < 30 && re * re + im * im <= 4) { double next = re * re - im * im + x / 8; im = 2 * re * im + y / 8; re = next; steps++; }
    return steps;
  }

  public static long sumInts(int[] a) { long s = 0; for (int x : a) s += x; return s; }
  public static long sumLongs(long[] a) { long s = 0; for (int i = a.length - 1; i >= 0; i--) s = s * 3 + a[i]; return s; }
  public static int sumNarrow(byte[] a, short[] b, char[] c) { int s = 0; for (byte x : a) s += x + (x & 255); for (short x : b) s ^= x; for (char x : c) s = 31 * s + x; return s; }
  public static long widenElements(byte[] a, short[] b, char[] c, int[] d) { return (long) a[0] + (a[1] & 255L) + b[0] + (long) c[0] * (d[0] & 0xffffffffL); }
  public static float sumFloats(float[] a) { float s = 0; for (float x : a) s += x; return s; }
  public static double dot(double[] a, double[] b) { double s = 0; for (int i = 0; i < Math.min(a.length, b.length); i++) s += a[i] * b[i]; return s; }
  public static double largest(double[] a) { double m = Double.NEGATIVE_INFINITY; for (double x : a) if (x > m) m = x; return m; }
  public static int countTrue(boolean[] a) { int n = 0; for (boolean x : a) if (x) n++; return n; }
  public static int countMatches(byte[] a, char[] b, short[] c) { int n = 0; for (byte x : a) if (x == -1 || x > 5) n++; for (char x : b) if (x == 65535 || x < 7) n += 16; for (short x : c) if (x < -3) n += 256; return n; }
  public static int countFlags(int[] a, long[] b, byte[] c) { int n = 0; for (int x : a) if ((x & 4) != 0) n++; for (long x : b) if (x == 0) n += 16; for (byte x : c) if ((x & 0x80) == 0) n += 256; return n; }
  public static int element(int[] a, int i) { return a[i]; }
  public static int lengthOr(int[] a) { return a == null ? -1 : a.length; }
  public static boolean same(int[] a, int[] b) { return (a.length > 3 ? a : b) == a; }
  public static int search(int[] a, int key) {
    int low = 0, high = a.length - 1;
    while (low <= high) { int middle = low + high >>> 1; if (a[middle] < key) low = middle + 1; else if (a[middle] > key) high = middle - 1; else return middle; }
    return ~low;
  }
  public static int[] sort(int[] a) {
    for (int i = 1; i < a.length; i++) { int x = a[i], j = i - 1; for (; j >= 0 && a[j] > x; j--) a[j + 1] = a[j]; a[j + 1] = x; }
    return a;
  }
  public static long[] reverse(long[] a) { for (int i = 0, j = a.length - 1; i < j; i++, j--) { long x = a[i]; a[i] = a[j]; a[j] = x; } return a; }
  public static byte[] fillBytes(byte[] a, int x) { for (int i = 0; i < a.length; i++) a[i] = i % 3 == 0 ? -2 : (byte) (x + i); return a; }
  public static short[] fillShorts(short[] a, int x) { for (int i = 0; i < a.length; i++) a[i] += x; a[0] = -7; return a; }
  public static char[] fillChars(char[] a) { for (int i = 0; i < a.length; i++) a[i] ^= 32; a[0] = 0xfffe; return a; }
  public static boolean[] flip(boolean[] a) { for (int i = 0; i < a.length; i++) a[i] = !a[i]; return a; }
  public static float[] scaleFloats(float[] a, float x) { for (int i = 0; i < a.length; i++) a[i] *= x; a[0] = 1.5f; return a; }
  public static double[] scaleDoubles(double[] a, double x) { for (int i = 0; i < a.length; i++) a[i] = a[i] * x + i; a[0] = 0; a[1] = 2.25; return a; }
  public static void increment(int[] a, int i) { a[i & 1]++; }

  public static int[] squares(int n) { int[] a = new int[n % 40]; for (int i = 0; i < a.length; i++) a[i] = i * i; return a; }
  public static int sieve(int n) {
    boolean[] composite = new boolean[(n & 255) + 1];
    int count = 0;
    for (int i = 2; i < composite.length; i++) if (!composite[i]) { count++; for (int j = 2 * i; j < composite.length; j += i) composite[j] = true; }
    return count;
  }
  public static int histogram(byte[] a) { int[] counts = new int[8]; for (byte x : a) counts[x & 7]++; int s = 0; for (int c : counts) s = s * 5 + c; return s; }
  public static long ways(int n) { n &= 31; long[] t = new long[n + 2]; t[1] = 1; for (int i = 2; i <= n; i++) t[i] = t[i - 1] + t[i - 2]; return t[n]; }
  public static double[] pair(double a, double b) { return new double[] {a + b, a - b}; }
  public static char[] digits(int n) { char[] a = new char[n & 7]; for (int i = 0; i < a.length; i++) a[i] = (char) ('0' + i); return a; }
  public static int grid(int[][] a) { int s = 0; for (int[] row : a) for (int x : row) s = s * 3 + x; return s; }

  public static long manyIntegers(int a, long b, int c, long d, int e, long f, int g, long h, byte i, int j) { return a + 2 * b + 3 * c + 5 * d + 7 * e + 11 * f + 13 * g + 17 * h + 19 * i + j; }
  public static double manyFloats(double a, float b, int n, double c, double d, double e, double f, double g, double h, float i, double j) { return a - b * n + c / d - e + f * g - h + i * j; }
  public static long passesMany(int a, long b) { return outOfLineMany(a, b, a + 1, b + 2, a * 3, b * 5, a ^ 9, b - 1, 2.5 * a) + a; }
  static long outOfLineMany(int a, long b, int c, long d, int e, long f, int g, long h, double i) { return a + 2 * b + 3 * c + 5 * d + 7 * e + 11 * f + 13 * g + 17 * h + (long) i; }
  public static long spills(long x, int n) {
    long a = x, b = x + 1, c = x * 3, d = x ^ 5, e = x - 9, f = x >> 2, g = x << 3, h = ~x;
    int i = n, j = n + 1, k = n * 7, l = n ^ 3, m = n - 4, o = n >> 1, p = n << 2, q = -n;
    for (int step = 0; step < (n & 7); step++) {
      a += b ^ i; b += c ^ j; c += d ^ k; d += e ^ l; e += f ^ m; f += g ^ o; g += h ^ p; h += a ^ q;
      i += j; j ^= k; k -= l; l *= m; m += o; o ^= p; p += q; q += (int) a;
    }
    return a + b + c + d + e + f + g + h + i + j + k + l + m + o + p + q;
  }
  public static double acrossCalls(double a, float b, int n) { return outOfLineHalf(a) * b + outOfLineHalf(a + n) - n + a; }
  static double outOfLineHalf(double a) { return a / 2; }
  public static int narrowCalls(int a) { return outOfLineOdd(a) ? outOfLineByte((byte) a, (char) a) : 7; }
  static boolean outOfLineOdd(int a) { return (a & 1) != 0; }
  static byte outOfLineByte(byte a, char b) { return (byte) (a * 3 + (b >> 8)); }
  public static int voidCall(int[] a) { outOfLineSwap(a, 0, a.length - 1); return a[0] - a[1]; }
  static void outOfLineSwap(int[] a, int i, int j) { int x = a[i]; a[i] = a[j]; a[j] = x; }
  public static int recursive(int n) { return fib(n & 7); }
  static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
  public static long euclid(long a, long b) { return b == 0 ? a : euclid(b, a % b); }
  public static boolean mutual(int n) { return outOfLineIsEven(n & 31); }
  static boolean outOfLineIsEven(int n) { return n == 0 || outOfLineIsOdd(n - 1); }
  static boolean outOfLineIsOdd(int n) { return n != 0 && outOfLineIsEven(n - 1); }
  public static double overloads(int a, double b) { return outOfLineTwice(a) + outOfLineTwice(b); }
  static int outOfLineTwice(int a) { return 2 * a; }
  static double outOfLineTwice(double a) { return 2 * a; }
  public int instance(int a, long b, double c) { return a - (int) b + (c > 0 ? 1 : 0); }
  public static int unusedParameters(int a, double b, long c, int d) { return d; }

  public static double trace(double[][] a) { double s = 0; for (int i = 0; i < a.length && i < a[i].length; i++) s += a[i][i]; return s; }
  public static long cell(long[][] a, int i, int j) { return a[i & 1][j & 1] - a[1][0]; }
  public static int corner(byte[][][] a) { return a[1][0][1] + a[0].length; }
  public static int[][] transpose(int[][] a) { for (int i = 0; i < 2; i++) for (int j = 0; j < i; j++) { int x = a[i][j]; a[i][j] = a[j][i]; a[j][i] = x; } return a; }
  public static int[][] swapRows(int[][] a, int i) { int[] row = a[0]; a[0] = a[i & 1]; a[i & 1] = row; return a; }
  public static double[] product(double[][] a, double[] x) {
    double[] y = new double[a.length];
    for (int i = 0; i < a.length; i++) for (int j = 0; j < Math.min(x.length, a[i].length); j++) y[i] += a[i][j] * x[j];
    return y;
  }
  public static int commonSubsequence(byte[] a, byte[] b) {
    int[][] t = new int[a.length + 1][b.length + 1];
    for (int i = 1; i <= a.length; i++) for (int j = 1; j <= b.length; j++) t[i][j] = a[i - 1] == b[j - 1] ? t[i - 1][j - 1] + 1 : Math.max(t[i - 1][j], t[i][j - 1]);
    return t[a.length][b.length];
  }
  public static long[][] pascal(int n) {
    long[][] rows = new long[(n & 7) + 1][];
    for (int i = 0; i < rows.length; i++) { rows[i] = new long[i + 1]; rows[i][0] = rows[i][i] = 1; for (int j = 1; j < i; j++) rows[i][j] = rows[i - 1][j - 1] + rows[i - 1][j]; }
    return rows;
  }
  public static int[] cloned(int[] a) { int[] b = a.clone(); b[0] = a[1]; return b; }
  public static long[] grown(long[] a, int n) { return java.util.Arrays.copyOf(a, n & 15); }
  public static byte[] shifted(byte[] a, int n) { System.arraycopy(a, n & 1, a, ~n & 1, a.length - 1); return a; }
  public static char[] joined(char[] a, char[] b) { char[] c = new char[a.length + b.length]; System.arraycopy(a, 0, c, 0, a.length); System.arraycopy(b, 0, c, a.length, b.length); return c; }
  public static double[] filled(double[] a, double x) { java.util.Arrays.fill(a, x); return a; }
  public static boolean equalArrays(int[] a, int i) { int[] b = a.clone(); b[1] ^= i & 1; return java.util.Arrays.equals(a, b); }
  public static int literalTable(int i) { int[] t = {3, 1, 4, 1, 5, 9, 2, 6}; return t[i & 7]; }
  public static short[] newShorts(int n) { short[] a = new short[3]; a[n & 1] = (short) n; return a; }
  public static float[] newFloats(int n) { float[] a = new float[n & 3]; if (a.length > 1) a[1] = n; return a; }
  public static int caught(int[] a, int i, int j) { try { return a[i] / j; } catch (ArrayIndexOutOfBoundsException e) { return -1; } catch (ArithmeticException e) { return -2; } }
  public static int checked(int n) { if (n < 0) throw new IllegalArgumentException(); return n / 2; }
  public static int nullOrFirst(int[] a, int n) { int[] b = n > 0 ? a : null; return b[0]; }
  public static int[] quicksort(int[] a) { outOfLineSort(a, 0, a.length - 1); return a; }
  static void outOfLineSort(int[] a, int low, int high) {
    if (low >= high) return;
    int pivot = a[high], i = low;
    for (int j = low; j < high; j++) if (a[j] < pivot) outOfLineSwap(a, i++, j);
    outOfLineSwap(a, i, high);
    outOfLineSort(a, low, i - 1);
    outOfLineSort(a, i + 1, high);
  }
  public static int ackermann(int m, int n) { return outOfLineAckermann(m & 1, n & 3) + outOfLineAckermann(2, n & 1); }
  static int outOfLineAckermann(int m, int n) { return m == 0 ? n + 1 : n == 0 ? outOfLineAckermann(m - 1, 1) : outOfLineAckermann(m - 1, outOfLineAckermann(m, n - 1)); }
  public static double fastPower(double x, int n) { n &= 15; if (n == 0) return 1; double half = fastPower(x, n / 2); return n % 2 == 0 ? half * half : half * half * x; }
  public static int crc(byte[] a) { int c = ~0; for (byte x : a) { c ^= x & 255; for (int k = 0; k < 8; k++) c = c >>> 1 ^ 0xedb88320 & -(c & 1); } return ~c; }
  public static long mix(long z) { z = (z ^ z >>> 30) * 0xbf58476d1ce4e5b9L; z = (z ^ z >>> 27) * 0x94d049bb133111ebL; return z ^ z >>> 31; }
  public static long variableRotates(long a, int b, int n) { return (a << n | a >>> -n) + (b >>> n | b << -n) + (b << n | b >>> 32 - n); }
  public static long reversals(int a, long b) { return Integer.reverse(a) ^ Long.reverse(b) ^ Long.lowestOneBit(b) ^ Long.highestOneBit(b) ^ Character.reverseBytes((char) a); }
  public static int digitSum(long n) { int s = 0; for (; n != 0; n /= 10) s += n % 10; return s; }
  public static int smallest(int a) { return a / -1 + a % -1 + a / Integer.MIN_VALUE + a % 2 + a / 2; }
  public static long exactProduct(long a, int b) { return Math.multiplyExact(a >> 20, (long) b) + Math.negateExact(b) + Math.incrementExact(b) + Math.decrementExact(a) + Math.toIntExact(a >> 31); }
  public static double signs(double a, float b) { return Math.signum(a) + Math.copySign(3, a) * Math.copySign(2f, b) + Math.round(b); }
  public static int classes(double a, float b) { return (Double.isNaN(a) ? 1 : 0) + (Double.isInfinite(a) ? 2 : 0) + (Float.isFinite(b) ? 4 : 0) + 8 * Float.compare(b, 1); }
  public static int unorderedChoice(double a, double b, int x, int y) { return (a >= b ? x : y) * 3 + (!(a <= b) ? x : 7) * 5 + (a != b ? y : 9) * 7 + (a == b ? x : y); }
  public static double floatChoice(int a, double x, double y) { return (a > 3 ? x : y) + (x < y ? x : y); }
  public static int narrowFloats(double a, float b) { return (byte) a + (short) b + (char) a; }
  public static double doubleRemainder(double a, double b) { return a % b; }
  public static float floatRemainder(float a, float b) { return a % b; }
  public static double newton(double x) { double g = 1; x = Math.abs(x); for (int i = 0; i < 20 && Math.abs(g * g - x) > 1e-9; i++) g = (g + x / g) / 2; return g; }
  public static double horner(double[] c, double x) { double s = 0; for (int i = c.length; --i >= 0; ) s = s * x + c[i]; return s; }
  public static int narrowOrder(byte a, byte b, short c, short d, char e, char f) { return (a < b ? 1 : 0) + (c >= d ? 2 : 0) + (e > f ? 4 : 0) + ((byte) c == a ? 8 : 0) + ((char) c < 300 ? 16 : 0) + ((a & 255) < (b & 255) ? 32 : 0); }
  public static int compareElements(byte[] a, char[] b, short[] c) { return (a[0] < a[1] ? 1 : 0) + (b[0] <= b[1] ? 2 : 0) + (c[0] > c[1] ? 4 : 0) + ((a[0] & 255) > 200 ? 8 : 0) + (b[1] > 40000 ? 16 : 0) + ((c[0] & 0x100) != 0 ? 32 : 0); }
  public static int unsignedOrder(int a, int b, long c, long d) { return (Integer.compareUnsigned(a, b) < 0 ? 1 : 0) + (Long.compareUnsigned(c, d) >= 0 ? 2 : 0) + (Integer.toUnsignedLong(a) > c ? 4 : 0) + ((int) c < (int) d ? 8 : 0); }
  public static int byLong(int[] a, long i) { return a[(int) (i & 1)] + (1 << i) + (int) (1L << i >>> 3); }
  public static int letters(char c) { switch (c) { case 'a': case 'e': case 'i': return 1; case 0: return 2; case 127: case 128: return 3; case 65535: return 4; default: return c; } }
  public static double floatSpills(double x, int n) {
    double a = x, b = x + 1, c = x * 3, d = x / 5, e = x - 9, f = -x, g = x * x, h = 2 - x, i = n, j = n + .5, k = n * .25, l = 7, m = 8, o = 9, p = 10, q = 11, r = 12, s = 13;
    for (int step = 0; step < (n & 7); step++) {
      a += b; b -= c; c += d; d -= e; e += f; f -= g; g += h; h -= i; i += j; j -= k; k += l; l -= m; m += o; o -= p; p += q; q -= r; r += s; s -= outOfLineHalf(a);
    }
    return a + b + c + d + e + f + g + h + i + j + k + l + m + o + p + q + r + s;
  }
  public static long shuffles(long x, int n) {
    long a = x, b = 1, c = 2, d = 3, e = 4, f = 5, g = 6, h = 7, i = 8, j = 9, k = 10, l = 11, m = 12, o = 13, p = 14, q = 15;
    for (int step = 0; step < (n & 15); step++) { long t = a; a = b; b = c; c = d; d = e; e = f; f = g; g = h; h = i; i = j; j = k; k = l; l = m; m = o; o = p; p = q; q = t + outOfLineTwice(step); }
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k + 12 * l + 13 * m + 14 * o + 15 * p + 16 * q;
  }
  public static double passesFloats(double a, float b, int[] c) { return outOfLineFloats(a, b, c, a + 1, a + 2, a + 3, a + 4, a + 5, a + 6, b * 2, a + 7); }
  static double outOfLineFloats(double a, float b, int[] n, double c, double d, double e, double f, double g, double h, float i, double j) { return a - b * n[0] + c / d - e + f * g - h + i * j; }
  public static int raggedBytes(byte[][] a, int i, int j) { return a[i & 1][j & 1] + (a[j & 1][i >>> 31] & 255); }
  public static boolean[][] toggle(boolean[][] a, int i) { a[1][i & 1] ^= true; return a; }
  public static long cube(char[][][] a, int i, int j) { return a[i & 1][j & 1][i >>> 31]++ + a[0][0][0]; }
  public static float[][][] newCube(int n) { float[][][] a = new float[2][n % 3][2]; if (a[1].length > 0) a[1][0][1] = n; return a; }
  public static int[][] dropRow(int[][] a, int i) { a[i & 1] = null; return a[0] == null ? a : new int[1][]; }
  public static int table(int a) {
    switch (a & 31) {
      case 2: return a * 17 + 2;
      case 3: return a * 24 + 3;
      case 4: return a * 31 + 4;
      case 5: a ^= 14;
      case 6: return a * 45 + 6;
      case 7: return a * 52 + 7;
      case 8: return a * 59 + 8;
      case 9: return a * 66 + 9;
      case 10: a ^= 19;
      case 11: return a * 80 + 11;
      case 12: return a * 87 + 12;
      case 13: return a * 94 + 13;
      case 14: return a * 101 + 14;
      case 15: a ^= 24;
      case 16: return a * 115 + 16;
      case 17: return a * 122 + 17;
      case 18: return a * 129 + 18;
      case 19: return a * 136 + 19;
      case 20: a ^= 29;
      case 21: return a * 150 + 21;
      case 22: return a * 157 + 22;
      case 23: return a * 164 + 23;
      case 24: return a * 171 + 24;
      case 25: a ^= 34;
      case 26: return a * 185 + 26;
      default: return -a;
    }
  }
}
