extension DataFile {
  /// How the records are written, as a message says it.
  package enum Syntax: String, Sendable {
    case json = "JSON"
    case bson = "BSON"
    case table = "a table"
    case empty
  }

  package var syntax: Syntax {
    switch layout {
    case .json: text.source.size == text.start ? .empty : .json
    case .table: .table
    case .bson: .bson
    }
  }
}
