/// A packed value that keeps its own bytes alive.
struct OwnedValue: @unchecked Sendable {
  private let storage: DocumentStorage
  let packed: PackedValue

  init(_ value: Value) {
    var writer = PackedWriter(capacity: 24)
    writer.append(value)
    storage = DocumentStorage(writer)
    packed = storage.writer.value(at: 0)
  }
}
