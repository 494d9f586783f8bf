#include <microhttpd.h>
#include <sys/resource.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

// Swift's names for libmicrohttpd's enum cases differ with the version of its header.
static const enum MHD_Result geoquery_yes = MHD_YES, geoquery_no = MHD_NO;
static const enum MHD_ValueKind geoquery_header_kind = MHD_HEADER_KIND;
static const enum MHD_ResponseMemoryMode geoquery_must_copy = MHD_RESPMEM_MUST_COPY;
static const enum MHD_ConnectionNotificationCode geoquery_connection_started = MHD_CONNECTION_NOTIFY_STARTED;

/// The functions that GeoQuery calls, with the header's types. They are loaded at run time.
typedef struct {
  __typeof__(MHD_start_daemon) *start_daemon;
  __typeof__(MHD_quiesce_daemon) *quiesce_daemon;
  __typeof__(MHD_stop_daemon) *stop_daemon;
  __typeof__(MHD_get_connection_info) *get_connection_info;
  __typeof__(MHD_get_connection_values) *get_connection_values;
  __typeof__(MHD_lookup_connection_value) *lookup_connection_value;
  __typeof__(MHD_create_response_from_buffer) *create_response_from_buffer;
  __typeof__(MHD_add_response_header) *add_response_header;
  __typeof__(MHD_queue_response) *queue_response;
  __typeof__(MHD_destroy_response) *destroy_response;
} MicroHTTPD;

// Swift cannot call libmicrohttpd's variadic functions.

/// Serves `socket`, which is listening, with a thread for each connection. Every callback gets `context`.
static inline struct MHD_Daemon *geoquery_start_daemon(
    MicroHTTPD library, int socket, unsigned connection_limit, unsigned idle_seconds, size_t header_bytes, void *context,
    MHD_NotifyConnectionCallback on_connection,
    void *(*on_target)(void *context, const char *target, struct MHD_Connection *connection),
    MHD_AccessHandlerCallback on_request, MHD_RequestCompletedCallback on_completion) {
  return library.start_daemon(
      MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL | MHD_USE_ITC, 0, NULL, NULL,
      on_request, context,
      MHD_OPTION_LISTEN_SOCKET, socket,
      MHD_OPTION_CONNECTION_LIMIT, connection_limit,
      MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds,
      MHD_OPTION_CONNECTION_MEMORY_LIMIT, header_bytes,
      MHD_OPTION_THREAD_STACK_SIZE, (size_t)8 << 20,
      MHD_OPTION_NOTIFY_CONNECTION, on_connection, context,
      MHD_OPTION_URI_LOG_CALLBACK, on_target, context,
      MHD_OPTION_NOTIFY_COMPLETED, on_completion, context,
      MHD_OPTION_END);
}

static inline int geoquery_connection_socket(MicroHTTPD library, struct MHD_Connection *connection) {
  return library.get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static inline void *geoquery_connection_context(MicroHTTPD library, struct MHD_Connection *connection) {
  return library.get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

/// Raises the limit on open files towards `wanted`, and returns how many of them the process may have.
static inline unsigned geoquery_allow_descriptors(unsigned wanted) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= wanted) return wanted;
  rlim_t before = limit.rlim_cur;
  limit.rlim_cur = limit.rlim_max < wanted ? limit.rlim_max : wanted;
  return (unsigned)(setrlimit(RLIMIT_NOFILE, &limit) == 0 ? limit.rlim_cur : before);
}

/// Has large blocks go back to the system when they are freed. glibc would keep up to 64 MiB of them for each thread.
static inline void geoquery_return_large_blocks(void) {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 2 << 20);
  mallopt(M_TRIM_THRESHOLD, 4 << 20);
#endif
}
