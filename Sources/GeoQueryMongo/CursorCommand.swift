import GeoQuery

/// A command whose reply is a cursor.
enum CursorCommand {
  case find(collection: String, filter: Document, options: Document)
  case aggregate(collection: String, stages: [Document], options: Document)
  /// Sent as it is, to one server, and not retried by the driver.
  case verbatim(Document)

  /// The same, but verbatim if it holds an empty key, which the server takes and the driver's cursors refuse.
  var sendable: CursorCommand {
    var whole: Document
    switch self {
    case .verbatim: return self
    case .find(let collection, let filter, let options):
      whole = ["find": .string(collection), "filter": .document(filter)]
      for (key, value) in options { whole.append(key, value) }
    case .aggregate(let collection, let stages, let options):
      whole = [
        "aggregate": .string(collection), "pipeline": .array(stages.map(Value.document)), "cursor": [:],
      ]
      for (key, value) in options { whole.append(key, value) }
    }
    return whole.withPacked(\.holdsEmptyKey) ? .verbatim(whole) : self
  }
}

extension PackedValue {
  fileprivate var holdsEmptyKey: Bool {
    if kind == .document { return fields.contains { $0.key.isEmpty || $0.value.holdsEmptyKey } }
    return kind == .array && elements.contains { $0.holdsEmptyKey }
  }
}
