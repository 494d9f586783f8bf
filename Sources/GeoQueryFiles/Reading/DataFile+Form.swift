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

  /// A form of Parse's that the reader converts to Parse Server's storage form.
  package enum ParseForm: Sendable {
    /// A REST reply, or the dashboard's JSON.
    case rest
    /// The dashboard's CSV. A pointer there is a bare id, which stays under its plain key.
    case dashboardTable
  }

  package var parseForm: ParseForm? {
    switch latest.layout {
    case .json(let json): json.meaning == .parseObjects ? .rest : nil
    case .table(let table): table.holdsParseObjects ? .dashboardTable : nil
    case .bson: nil
    }
  }
}
