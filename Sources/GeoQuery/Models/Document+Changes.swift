extension Document {
  /// This stored document, with the change that a model has gone through.
  ///
  /// - Parameters:
  ///   - old: How the model that was decoded from this document encodes. What it lacks, the model does not know.
  ///   - new: How the changed model encodes.
  func changed(from old: Document, to new: Document) -> Document {
    var result = Document()
    for (key, stored) in self {
      switch (old[key], new[key]) {
      case (let before?, let after?): result.append(key, stored.changed(from: before, to: after))
      case (nil, let after): result.append(key, after ?? stored)
      case (_?, nil): break
      }
    }
    for (key, value) in new where self[key] as Value? == nil { result.append(key, value) }
    return result
  }
}

extension Value {
  fileprivate func changed(from old: Value, to new: Value) -> Value {
    guard old != new else { return self }
    switch (self, old, new) {
    case (.document(let stored), .document(let old), .document(let new)):
      return .document(stored.changed(from: old, to: new))
    case (.array(let stored), .array(let old), .array(let new)) where stored.count == old.count:
      return .array(
        zip(new, Self.origins(of: new, in: old)).map { element, origin in
          origin.map { stored[$0].changed(from: old[$0], to: element) } ?? element
        })
    default: return new
    }
  }

  /// Where each element stood before: as the one with its id, else as an equal one, else in its own place if the
  /// list is as long as it was.
  private static func origins(of new: [Value], in old: [Value]) -> [Int?] {
    var free = Dictionary(grouping: old.indices.reversed()) { old[$0].elementID ?? old[$0] }
    let found = new.map { free[$0.elementID ?? $0]?.popLast() }
    let left = Set(free.values.joined())
    return new.indices.map { index in
      found[index]
        ?? (new.count == old.count && left.contains(index) && new[index].elementID == nil ? index : nil)
    }
  }

  private var elementID: Value? { documentValue.flatMap { $0["_id"] ?? $0["id"] ?? $0["objectId"] } }
}
