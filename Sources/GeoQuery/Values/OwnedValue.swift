/// A packed value that keeps its own bytes alive. Two are equal when MongoDB finds them so: `5` equals `5.0`.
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

extension OwnedValue: Hashable {
  static func == (a: OwnedValue, b: OwnedValue) -> Bool { a.packed.order(to: b.packed) == 0 }

  func hash(into hasher: inout Hasher) { Self.hash(packed, into: &hasher) }

  private static func hash(_ value: PackedValue, into hasher: inout Hasher) {
    if let number = value.number {
      hasher.combine(number.isNaN ? 0 : number)
    } else if value.isContainer {
      for element in value.elements { hash(element, into: &hasher) }
    } else {
      hasher.combine(bytes: UnsafeRawBufferPointer(value.bytes))
    }
  }
}
