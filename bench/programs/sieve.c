// The sieve of Eratosthenes: byte stores at every stride, in four times the data cache.
enum { kLimit = 1 << 16, kPrimes = 6542 };
static char composite[kLimit];

int main(void) {
  int primes = 0;
  for (long number = 2; number < kLimit; ++number) {
    if (composite[number]) continue;
    ++primes;
    for (long multiple = number * number; multiple < kLimit; multiple += number) composite[multiple] = 1;
  }
  return primes != kPrimes;
}
