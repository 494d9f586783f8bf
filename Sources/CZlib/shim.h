#include <zlib.h>

/// Starts to inflate the gzip format. Swift cannot call `inflateInit2`, which is a macro.
static inline int inflate_init_gzip(z_stream *stream) { return inflateInit2(stream, 16 + MAX_WBITS); }
