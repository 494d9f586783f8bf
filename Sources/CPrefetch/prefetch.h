// Asks the processor to load the cache line at `address`, and does not wait for it. Any address is safe.
// This is C because Swift has no such call.
static inline void geoquery_prefetch(const void *_Nonnull address) { __builtin_prefetch(address); }
