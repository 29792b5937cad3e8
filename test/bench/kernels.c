// The same programs as kernels.lir, as C is written: without null and bounds checks.
// `kernels NAME SIZE` prints the checksum and the seconds of the call.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

long collatz(long limit) {
  long steps = 0;
  for (long start = 1; start < limit; start++)
    for (long n = start; n != 1; steps++) n = n & 1 ? 3 * n + 1 : n / 2;
  return steps;
}

long digits(long limit) {
  long hash = 0;
  for (long i = 0; i < limit; i++) {
    for (long n = i; n > 0; n /= 10) hash = hash * 31 + n % 10;
    hash %= 1000000007;
  }
  return hash;
}

long fib(long n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

long sieve(long rounds) {
  unsigned char *crossed = calloc(50000, 1);
  long primes = 0;
  for (; rounds > 0; rounds--) {
    int mark = rounds & 0xff;
    for (int i = 2; i < 50000; i++) {
      if (crossed[i] == mark) continue;
      primes++;
      for (int j = i + i; j < 50000; j += i) crossed[j] = mark;
    }
  }
  return primes;
}

long sort(long size) {
  int n = size, seed = 1, *a = calloc(n, sizeof *a);
  for (int i = 0; i < n; i++) {
    seed = seed * 1103515245u + 12345;
    int j = i;
    for (; j > 0 && a[j - 1] > seed; j--) a[j] = a[j - 1];
    a[j] = seed;
  }
  return a[n >> 1];
}

double *product;

long matrix(long n) {
  double total = 0, *a = calloc(n * n, sizeof *a), *c = product = calloc(n * n, sizeof *c);
  for (long at = 0; at < n * n; at++) a[at] = at & 7;
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) {
      double sum = 0;
      for (long k = 0; k < n; k++) sum += a[i * n + k] * a[k * n + j];
      total += c[i * n + j] = sum;
    }
  return total;
}

long mandelbrot(long n) {
  double scale = 2.0 / n;
  long steps = 0;
  for (long row = 0; row < n; row++)
    for (long column = 0; column < n; column++) {
      double ci = row * scale - 1.0, cr = column * scale - 1.5, zr = 0, zi = 0;
      long k = 0;
      do {
        double rr = zr * zr, ii = zi * zi;
        if (rr + ii > 4.0) break;
        zi = 2 * (zi * zr) + ci;
        zr = rr - ii + cr;
      } while (++k < 200);
      steps += k;
    }
  return steps;
}

struct shape { const struct class *class; long w, h; };
struct class { long (*area)(struct shape *); };

long square_area(struct shape *this) { return this->w * this->w; }
long rect_area(struct shape *this) { return this->w * this->h; }
const struct class square = {square_area}, rect = {rect_area};

long shapes(long rounds) {
  struct shape **all = calloc(64, sizeof *all);
  for (long i = 0; i < 64; i++) *(all[i] = malloc(sizeof **all)) = (struct shape){i & 48 ? &rect : &square, i, 3};
  long total = 0;
  for (; rounds > 0; rounds--) total += all[rounds & 63]->class->area(all[rounds & 63]);
  return total;
}

#define KERNEL(name) {#name, name}
struct { const char *name; long (*run)(long); } kernels[] = {
  KERNEL(collatz), KERNEL(digits), KERNEL(fib), KERNEL(sieve), KERNEL(sort), KERNEL(matrix), KERNEL(mandelbrot), KERNEL(shapes)};

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

int main(int argc, char **argv) {
  for (size_t i = 0; argc == 3 && i < sizeof kernels / sizeof *kernels; i++) {
    if (strcmp(argv[1], kernels[i].name) != 0) continue;
    double start = now();
    long result = kernels[i].run(atol(argv[2]));
    printf("%ld %.9f\n", result, now() - start);
    return 0;
  }
  return 2;
}
