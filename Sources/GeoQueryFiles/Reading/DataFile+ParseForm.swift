extension DataFile {
  /// A form of Parse's that the reader converts to Parse Server's storage form.
  package enum ParseForm: Sendable {
    /// A REST reply, or the dashboard's JSON.
    case rest
    /// The dashboard's CSV. A pointer there is a bare id, which stays under its plain key.
    case dashboardTable
  }

  package var parseForm: ParseForm? {
    switch layout {
    case .json(let json): json.meaning == .parseObjects ? .rest : nil
    case .table(let table): table.holdsParseObjects ? .dashboardTable : nil
    }
  }
}
