// The requests that the loadable component latency_histogram.c takes. The first word says which.
#ifndef LATENCY_HISTOGRAM_H_
#define LATENCY_HISTOGRAM_H_

#define HISTOGRAM_BINS 10

// Then a core and the width of a bin in cycles. Empties the histogram and starts counting that core's reads.
#define HISTOGRAM_WATCH 1
// Then room for the bins, the last of which takes all longer latencies. Returns the number of reads.
#define HISTOGRAM_READ 2

#endif  // LATENCY_HISTOGRAM_H_
