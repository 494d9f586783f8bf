import GeoQuery

// The two structs that the driver wants its caller to provide: `bson_t` and `bson_error_t`.

extension Driver {
  /// Calls `body` with a `bson_t` copy of `document`.
  func withBSON<Output>(_ document: Document, _ body: (Handle) throws -> Output) throws -> Output {
    let bytes = try BSONWriter.bytes(of: document)
    guard let bson = newBSON(bytes, bytes.count) else { throw Limits.tooLarge("as BSON, the query") }
    defer { destroyBSON(bson) }
    return try body(bson)
  }

  func document(from bson: Handle) throws(ServerFailure) -> Document {
    let start = bsonData(bson)
    let length = Int32(littleEndian: UnsafeRawPointer(start).loadUnaligned(as: Int32.self))
    do {
      return try BSONReader.document(from: Bytes(start: start, count: Int(length)))
    } catch {
      throw ServerFailure(error.message, cause: .unreadableDocument)
    }
  }

  /// Has `run` fill in a reply. If that succeeds, `take` gets the reply, and must destroy it or hand it on.
  func withReply<Taken>(_ run: (_ reply: Output, _ error: Output) -> Bool, take: (Output) throws -> Taken)
    throws
    -> Taken
  {
    try withUnsafeTemporaryAllocation(byteCount: 128, alignment: 128) { memory in
      guard let reply = memory.baseAddress else { preconditionFailure("128 bytes have an address") }
      do {
        _ = try Self.attempt { run(reply, $0) ? true : nil }
      } catch {
        destroyBSON(Handle(reply))
        throw error
      }
      return try take(reply)
    }
  }

  /// Calls a function that returns `nil` when it has filled in the error that it is given.
  static func attempt<Value>(_ call: (_ error: Output) -> Value?) throws(ServerFailure) -> Value {
    // A domain and a code of 32 bits each, then the message up to its NUL.
    let memory = Output.allocate(byteCount: 512, alignment: 8)
    defer { memory.deallocate() }
    memory.initializeMemory(as: UInt8.self, repeating: 0, count: 512)
    if let value = call(memory) { return value }
    let message = UnsafeRawBufferPointer(start: memory + 8, count: 504).prefix { $0 != 0 }
    throw ServerFailure(
      String(decoding: message, as: UTF8.self), domain: memory.loadUnaligned(as: UInt32.self),
      code: memory.loadUnaligned(fromByteOffset: 4, as: UInt32.self))
  }
}
