import Synchronization

/// The types that were learnt from one state of a collection.
final class ParseFieldMemory: Sendable {
  /// Clients who name ever new fields must not fill the memory.
  private static var capacity: Int { 1000 }

  private let types = Mutex<[String: ParseFieldType]>([:])

  subscript(name: String) -> ParseFieldType? {
    get { types.withLock { $0[name] } }
    set {
      types.withLock { types in
        if types.count >= Self.capacity { types.removeAll() }
        types[name] = newValue
      }
    }
  }
}
