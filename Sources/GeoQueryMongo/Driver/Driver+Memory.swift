#if MongoDB
  internal import CMongoC
  import GeoQuery

  // The two structs that the driver wants its caller to provide: `bson_t` and `bson_error_t`.
  extension Driver {
    /// Calls `body` with a `bson_t` copy of `document`.
    func withBSON<Output>(_ document: Document, _ body: (BSON) throws -> Output) throws -> Output {
      let bytes = try BSONWriter.bytes(of: document)
      guard let bson = newBSON(bytes, bytes.count) else { throw Limits.tooLarge("as BSON, the query") }
      defer { destroyBSON(bson) }
      return try body(bson)
    }

    func document(from bson: ConstBSONPointer) throws(ServerFailure) -> Document {
      do {
        return try BSONReader.document(from: Bytes(start: bsonData(bson), count: Int(bson_get_length(bson))))
      } catch {
        throw ServerFailure(error.message, cause: .unreadableDocument)
      }
    }

    /// Has `run` fill in a reply. If that succeeds, `take` gets the reply, and must destroy it or hand it on.
    func withReply<Taken>(_ run: (_ reply: BSON, Failure) -> Bool, take: (BSON) throws -> Taken) throws
      -> Taken
    {
      guard let reply = bson_allocate_storage() else { throw ServerFailure("there is no memory for a reply") }
      defer { bson_free_storage(reply) }
      do {
        _ = try Self.attempt { run(reply, $0) ? true : nil }
      } catch {
        destroyBSON(reply)
        throw error
      }
      return try take(reply)
    }

    /// Calls a function that returns `nil` when it has filled in the error that it is given.
    static func attempt<Output>(_ call: (Failure) -> Output?) throws(ServerFailure) -> Output {
      var error = bson_error_t()
      if let output = call(&error) { return output }
      let message = withUnsafeBytes(of: error.message) {
        String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self)
      }
      let cause: ServerFailure.Cause =
        switch mongoc_error_domain_t(error.domain) {
        case MONGOC_ERROR_SERVER: .reply(code: Int(clamping: error.code))
        case MONGOC_ERROR_STREAM, MONGOC_ERROR_SERVER_SELECTION: .network
        case MONGOC_ERROR_SASL, MONGOC_ERROR_SCRAM: .authentication
        case MONGOC_ERROR_CLIENT where error.code == MONGOC_ERROR_CLIENT_AUTHENTICATE.rawValue:
          .authentication
        default: .other
        }
      throw ServerFailure(message, cause: cause)
    }
  }
#endif
