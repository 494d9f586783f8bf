import GeoQuery

/// The last row of a table can change a column's type. To read a large table only once, a scan takes the types from
/// the first rows, surveys every cell on its way, and holds its results back until the survey bears the guess out.
extension DataFile {
  /// The most bytes of results that wait for the end of a table. Past this, reading it again costs less.
  private static var mostHeldBytes: Int { 16 << 20 }

  /// The same file, with the types that an earlier scan settled.
  var latest: DataFile {
    guard case .table(let table) = layout, table.isGuess, let settled = findings.settled.value else {
      return self
    }
    var file = self
    file.layout = .table(settled)
    return file
  }

  /// The same file, with types that no row can change.
  func settled() throws(QueryError) -> DataFile {
    var file = latest
    guard case .table(let table) = file.layout, table.isGuess else { return file }
    var survey = TableSurvey(width: table.names.count)
    try survey.add(text, layout: table)
    _ = try file.adopt(survey, inPlaceOf: table)
    return file
  }

  /// Settles a table's types, if they are a guess. If it was right, it returns all of the task's results.
  mutating func settleTypes<Task: RecordTask>(
    running task: Task, budget: Budget?, advance: (Int) throws(QueryError) -> Void
  ) throws(QueryError) -> [BlockResult<Task.Report>]? {
    guard case .table(let table) = layout, table.isGuess else { return nil }
    var survey = TableSurvey(width: table.names.count)
    var (held, heldBytes, isComplete, rest) = ([BlockResult<Task.Report>](), 0, true, text)
    try readBlocks(task) { block throws(QueryError) in
      var block = block
      heldBytes += block.byteCount + 1024
      isComplete = block.failure == nil && (task.keepsEveryDocument || heldBytes <= Self.mostHeldBytes)
      guard isComplete else { return false }
      if let rows = block.notes.survey.take() { survey.merge(rows) }
      held.append(block)
      rest.start = block.sourceEnd
      try advance(block.sourceEnd)
      return true
    }
    if !isComplete {
      held = []
      try survey.add(rest, layout: table, budget: budget)
    }
    let wasRight = try adopt(survey, inPlaceOf: table)
    // The query was fitted to a location that the table turns out not to have.
    if let point = table.point, task.keys.contains(point.field), let problem = layout.pointProblem {
      throw problem
    }
    return wasRight && isComplete ? held : nil
  }

  /// Takes the types that a survey of every row gives, and returns whether the guess read the rows alike.
  private mutating func adopt(_ survey: TableSurvey, inPlaceOf guessed: TableLayout) throws(QueryError)
    -> Bool
  {
    let table = try guessed.typed(by: survey, of: text, options: options)
    (layout, findings.settled.value) = (.table(table), table)
    return table.readsAlike(guessed)
  }
}
