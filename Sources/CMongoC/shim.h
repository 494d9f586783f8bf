#include <mongoc/mongoc.h>
#include <stdlib.h>

/// The functions that GeoQuery calls, with the header's types. They are loaded at run time.
typedef struct {
  __typeof__(bson_new_from_data) *newBSON;
  __typeof__(bson_get_data) *bsonData;
  __typeof__(bson_destroy) *destroyBSON;
  __typeof__(mongoc_uri_new_with_error) *newURI;
  __typeof__(mongoc_uri_get_database) *uriDatabase;
  __typeof__(mongoc_uri_has_option) *uriHasOption;
  __typeof__(mongoc_uri_get_option_as_int32) *uriNumber;
  __typeof__(mongoc_uri_get_option_as_bool) *uriFlag;
  __typeof__(mongoc_uri_set_option_as_int32) *setURINumber;
  __typeof__(mongoc_uri_destroy) *destroyURI;
  __typeof__(mongoc_client_pool_new_with_error) *newPool;
  __typeof__(mongoc_client_pool_set_error_api) *setErrorAPI;
  __typeof__(mongoc_client_pool_set_appname) *setAppName;
  __typeof__(mongoc_client_pool_pop) *popClient;
  __typeof__(mongoc_client_pool_push) *pushClient;
  __typeof__(mongoc_client_pool_destroy) *destroyPool;
  __typeof__(mongoc_apm_callbacks_new) *newCallbacks;
  __typeof__(mongoc_apm_set_server_heartbeat_started_cb) *onCheckStarted;
  __typeof__(mongoc_apm_set_server_heartbeat_succeeded_cb) *onCheckSucceeded;
  __typeof__(mongoc_apm_set_server_heartbeat_failed_cb) *onCheckFailed;
  __typeof__(mongoc_apm_server_heartbeat_started_get_context) *startedContext;
  __typeof__(mongoc_apm_server_heartbeat_succeeded_get_context) *succeededContext;
  __typeof__(mongoc_apm_server_heartbeat_failed_get_context) *failedContext;
  __typeof__(mongoc_client_pool_set_apm_callbacks) *setCallbacks;
  __typeof__(mongoc_apm_callbacks_destroy) *destroyCallbacks;
  __typeof__(mongoc_client_get_read_prefs) *readPreference;
  __typeof__(mongoc_client_select_server) *selectServer;
  __typeof__(mongoc_client_get_server_descriptions) *servers;
  __typeof__(mongoc_server_description_id) *serverID;
  __typeof__(mongoc_server_description_destroy) *destroyServer;
  __typeof__(mongoc_server_descriptions_destroy_all) *destroyServers;
  __typeof__(mongoc_client_start_session) *startSession;
  __typeof__(mongoc_client_session_get_lsid) *sessionID;
  __typeof__(mongoc_client_session_append) *appendSession;
  __typeof__(mongoc_client_session_destroy) *destroySession;
  __typeof__(mongoc_client_read_command_with_opts) *runRead;
  __typeof__(mongoc_client_write_command_with_opts) *runWrite;
  __typeof__(mongoc_client_command_with_opts) *runOnce;
  __typeof__(mongoc_client_get_collection) *collection;
  __typeof__(mongoc_collection_destroy) *destroyCollection;
  __typeof__(mongoc_collection_find_with_opts) *find;
  __typeof__(mongoc_collection_aggregate) *aggregate;
  __typeof__(mongoc_cursor_new_from_command_reply_with_opts) *cursorFromReply;
  __typeof__(mongoc_cursor_next) *next;
  __typeof__(mongoc_cursor_error) *cursorError;
  __typeof__(mongoc_cursor_destroy) *destroyCursor;
  __typeof__(mongoc_log_set_handler) *setLogHandler;
  __typeof__(mongoc_init) *start;
} MongoCLibrary;

// Some builds align bson_t to more than Swift can, and a pointer to it is then opaque there. These serve either build.

typedef bson_t *BSONPointer;
typedef const bson_t *ConstBSONPointer;

static inline BSONPointer bson_allocate_storage(void) { return aligned_alloc(_Alignof(bson_t), sizeof(bson_t)); }
static inline void bson_free_storage(BSONPointer bson) { free(bson); }
static inline uint32_t bson_get_length(ConstBSONPointer bson) { return bson->len; }
