/*
 * Calls a function under the processor's trap flag, and prints "offset times" for each instruction that it executed.
 * It knows nothing of x86 encodings, counters or Lirscope's runner.
 *
 * usage: single-step CODE MEMORY CALL
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

/* A struct this large is passed on the stack, just where further arguments would lie. */
struct stacked {
  int64_t words[128];
};

struct call {
  int64_t code_address, memory_address, memory_bytes, entry, pool, integers[6];
  double floats[8];
  struct stacked stacked;
};

typedef void function(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, double, double, double, double, double,
                      double, double, double, struct stacked);

register int64_t pool __asm__("r15");

static struct call call;
static uint64_t code_bytes, *times;

static void fail(const char *what) {
  perror(what);
  exit(1);
}

static void on_step(int signal, siginfo_t *info, void *context) {
  uint64_t offset = ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP] - call.code_address;
  if (offset < code_bytes) times[offset]++;
}

/* Reads a file into `bytes` of fresh memory at an address, and returns its size. */
static uint64_t place(const char *path, int64_t address, int64_t bytes, int protection) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
  if (mmap((void *)address, bytes, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED) fail("mmap");
  ssize_t size = read(open(path, O_RDONLY), (void *)address, bytes);
  if (size < 0 || mprotect((void *)address, bytes, protection)) fail(path);
  return size;
}

int main(int count, char **paths) {
  if (read(open(paths[3], O_RDONLY), &call, sizeof call) != sizeof call) fail(paths[3]);
  code_bytes = place(paths[1], call.code_address, call.memory_address - call.code_address, PROT_READ | PROT_EXEC);
  place(paths[2], call.memory_address, call.memory_bytes, PROT_READ | PROT_WRITE);
  times = calloc(code_bytes, sizeof *times);
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO}, NULL);

  int64_t *i = call.integers;
  double *f = call.floats;
  pool = call.pool;
  __asm__ volatile("pushfq; orq $0x100, (%%rsp); popfq" ::: "memory", "cc");
  ((function *)call.entry)(i[0], i[1], i[2], i[3], i[4], i[5], f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7],
                           call.stacked);
  __asm__ volatile("pushfq; andq $~0x100, (%%rsp); popfq" ::: "memory", "cc");

  for (uint64_t offset = 0; offset < code_bytes; offset++) {
    if (times[offset]) printf("%lu %lu\n", offset, times[offset]);
  }
  exit(0);
}
