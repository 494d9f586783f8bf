#if PostgreSQL
  internal import CPostgres
  import GeoQuery

  extension LibPQ {
    /// Loaded on first use. Fails with `backend` if this machine has none.
    static var shared: LibPQ { get throws(QueryError) { try loaded.get() } }

    private static let loaded = Result { () throws(QueryError) in
      try SharedLibrary.load(
        "PostgreSQL's client library", firstOf: [("pq", 5)], hint: "install libpq: libpq5 on Debian"
      ) { library throws(SharedLibrary.MissingFunction) in
        try LibPQ(
          conninfoParse: library.function("PQconninfoParse"),
          conninfoFree: library.function("PQconninfoFree"),
          connectdbParams: library.function("PQconnectdbParams"),
          status: library.function("PQstatus"),
          errorMessage: library.function("PQerrorMessage"),
          finish: library.function("PQfinish"),
          setNoticeProcessor: library.function("PQsetNoticeProcessor"),
          setnonblocking: library.function("PQsetnonblocking"),
          socket: library.function("PQsocket"),
          sendQuery: library.function("PQsendQuery"),
          sendQueryParams: library.function("PQsendQueryParams"),
          setSingleRowMode: library.function("PQsetSingleRowMode"),
          flush: library.function("PQflush"),
          consumeInput: library.function("PQconsumeInput"),
          isBusy: library.function("PQisBusy"),
          getResult: library.function("PQgetResult"),
          resultStatus: library.function("PQresultStatus"),
          resultErrorField: library.function("PQresultErrorField"),
          ntuples: library.function("PQntuples"),
          nfields: library.function("PQnfields"),
          getisnull: library.function("PQgetisnull"),
          getvalue: library.function("PQgetvalue"),
          clear: library.function("PQclear"))
      }
    }
  }
#endif
