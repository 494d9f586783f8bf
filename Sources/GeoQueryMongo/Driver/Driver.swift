#if MongoDB
  internal import CMongoC
  import GeoQuery

  /// The functions of libmongoc that GeoQuery calls. It uses none that version 2 dropped or changed.
  ///
  /// The library is loaded on first use. Starting it makes a file in `/dev/shm`.
  typealias Driver = MongoCLibrary

  extension Driver {
    /// A pointer to any of the driver's opaque structs.
    typealias Handle = OpaquePointer
    typealias BSON = BSONPointer
    typealias Failure = UnsafeMutablePointer<bson_error_t>

    /// The driver, started. Fails with `backend` if this machine has none.
    static var shared: Driver { get throws(QueryError) { try loaded.get() } }

    private static let loaded = Result { () throws(QueryError) -> Driver in
      // The version of the header comes first.
      let names = [1: ("mongoc-1.0", 0), 2: ("mongoc2", 2)].sorted {
        $0.key == MONGOC_MAJOR_VERSION && $1.key != MONGOC_MAJOR_VERSION
      }
      let driver = try SharedLibrary.load(
        "MongoDB's driver", firstOf: names.map(\.value),
        hint: "install libmongoc 1.21 or later: libmongoc-dev on Debian, mongo-c-driver with Homebrew",
        bind: Driver.init(_:))
      driver.start()
      driver.setLogHandler(
        { level, _, message, _ in ConnectionString.hear(level: level, message: message) }, nil)
      return driver
    }

    private init(_ library: SharedLibrary) throws(SharedLibrary.MissingFunction) {
      try self.init(
        newBSON: library.function("bson_new_from_data"),
        bsonData: library.function("bson_get_data"),
        destroyBSON: library.function("bson_destroy"),
        newURI: library.function("mongoc_uri_new_with_error"),
        uriDatabase: library.function("mongoc_uri_get_database"),
        uriHasOption: library.function("mongoc_uri_has_option"),
        uriNumber: library.function("mongoc_uri_get_option_as_int32"),
        uriFlag: library.function("mongoc_uri_get_option_as_bool"),
        setURINumber: library.function("mongoc_uri_set_option_as_int32"),
        destroyURI: library.function("mongoc_uri_destroy"),
        newPool: library.function("mongoc_client_pool_new_with_error"),
        setErrorAPI: library.function("mongoc_client_pool_set_error_api"),
        setAppName: library.function("mongoc_client_pool_set_appname"),
        popClient: library.function("mongoc_client_pool_pop"),
        pushClient: library.function("mongoc_client_pool_push"),
        destroyPool: library.function("mongoc_client_pool_destroy"),
        newCallbacks: library.function("mongoc_apm_callbacks_new"),
        onCheckStarted: library.function("mongoc_apm_set_server_heartbeat_started_cb"),
        onCheckSucceeded: library.function("mongoc_apm_set_server_heartbeat_succeeded_cb"),
        onCheckFailed: library.function("mongoc_apm_set_server_heartbeat_failed_cb"),
        startedContext: library.function("mongoc_apm_server_heartbeat_started_get_context"),
        succeededContext: library.function("mongoc_apm_server_heartbeat_succeeded_get_context"),
        failedContext: library.function("mongoc_apm_server_heartbeat_failed_get_context"),
        setCallbacks: library.function("mongoc_client_pool_set_apm_callbacks"),
        destroyCallbacks: library.function("mongoc_apm_callbacks_destroy"),
        readPreference: library.function("mongoc_client_get_read_prefs"),
        selectServer: library.function("mongoc_client_select_server"),
        servers: library.function("mongoc_client_get_server_descriptions"),
        serverID: library.function("mongoc_server_description_id"),
        destroyServer: library.function("mongoc_server_description_destroy"),
        destroyServers: library.function("mongoc_server_descriptions_destroy_all"),
        startSession: library.function("mongoc_client_start_session"),
        sessionID: library.function("mongoc_client_session_get_lsid"),
        appendSession: library.function("mongoc_client_session_append"),
        destroySession: library.function("mongoc_client_session_destroy"),
        runRead: library.function("mongoc_client_read_command_with_opts"),
        runWrite: library.function("mongoc_client_write_command_with_opts"),
        runOnce: library.function("mongoc_client_command_with_opts"),
        collection: library.function("mongoc_client_get_collection"),
        destroyCollection: library.function("mongoc_collection_destroy"),
        find: library.function("mongoc_collection_find_with_opts"),
        aggregate: library.function("mongoc_collection_aggregate"),
        cursorFromReply: library.function("mongoc_cursor_new_from_command_reply_with_opts"),
        next: library.function("mongoc_cursor_next"),
        cursorError: library.function("mongoc_cursor_error"),
        destroyCursor: library.function("mongoc_cursor_destroy"),
        setLogHandler: library.function("mongoc_log_set_handler"),
        start: library.function("mongoc_init"))
    }
  }
#endif
