import GeoQuery

extension DataFile {
  /// The path, or "standard input".
  package var name: String { text.name }

  package var skipsInvalidRecords: Bool {
    get { options.skipsInvalidRecords }
    set { options.skipsInvalidRecords = newValue }
  }

  /// Runs `task` over the documents, and gives each block's result to `consume` until it returns false.
  ///
  /// Positions count from 0 and lines from 1, both from the file's start. It returns the warnings of reading.
  package func scan<Task: RecordTask>(
    _ task: Task, budget: Budget? = nil, progress: ((ReadProgress) -> Void)? = nil,
    consume: (BlockResult<Task.Report>) throws(QueryError) -> Bool
  ) throws(QueryError) -> [QueryWarning] {
    func advance(to offset: Int) throws(QueryError) {
      progress?(ReadProgress(name: name, bytesRead: offset, totalBytes: text.source.size))
      try budget?.check()
    }
    var file = latest
    let held = try file.settleTypes(running: task, budget: budget, advance: advance(to:))
    var (line, position, notes, wantsMore) = (file.text.firstLine, 0, BlockNotes(), true)
    func pass(_ block: BlockResult<Task.Report>) throws(QueryError) {
      var block = block
      for index in block.rows.indices {
        block.rows[index].position += position
        block.rows[index].line += line
      }
      notes.merge(block.notes, from: line)
      if let system = notes.foreignCRS, task.readsLocations || audit?.isLenient == false {
        throw QueryError.foreignSystem(system).at(name)
      }
      wantsMore = try consume(block)
      if wantsMore, let failure = block.failure { throw describe(failure, from: line, after: notes.skipped) }
      line += block.lineCount
      position += block.documentCount
    }
    if let held {
      for block in held where wantsMore { try pass(block) }
    } else {
      try file.readBlocks(task) { block throws(QueryError) in
        try pass(block)
        if wantsMore { try advance(to: block.sourceEnd) }
        return wantsMore
      }
    }
    return notes.warnings(in: name)
  }

  private func describe(_ failure: RecordProblem, from line: Int, after skipped: BlockNotes.Faults)
    -> QueryError
  {
    var error = failure.error.at("\(name):\(line + failure.line)")
    if let wrapper = layout.json?.firstObject, wrapper.isAlone, wrapper.hasRecords {
      // Without its one object, nothing would be left of the file.
      guard error.code == .limit else { return error }
      return wrapper.advising(error, "read the records in \(wrapper.listNames) one by one")
    }
    // In a list, a missing bracket or quote makes the rest of the file look broken.
    if let (line, message) = skipped.first, layout.json?.isOneRecordALine == false, error.code == .invalidData
    {
      error.addHint("the cause may be the record that was skipped at line \(line): \(message)")
    }
    guard failure.canBeSkipped, error.remedies.isEmpty else { return error }
    error.addHint("go on without this record")
    return error.remedied(by: .skipInvalid)
  }

  /// The same file where it can be read many times: a pipe is copied to a temporary file.
  package func rereadable() throws(QueryError) -> DataFile {
    guard text.source.isPipe else { return self }
    var file = self
    do {
      file.text.source = try text.source.rereadable()
    } catch {
      throw error.at(name)
    }
    file.findings = Findings()
    return file
  }

  /// The file, or as much of a pipe as can be seen without using it up.
  ///
  /// Bad records are skipped, and a table's types may be those of its first rows.
  func preview() throws(QueryError) -> DataFile {
    var file = latest
    (file.options.skipsInvalidRecords, file.audit) = (true, nil)
    if case .table(var table) = file.layout {
      table.isGuess = false
      file.layout = .table(table)
    }
    if text.source.isPipe { file.text.source = .memory(try text.source.head(1 << 16).bytes) }
    return file
  }
}

extension QueryError {
  mutating func addHint(_ alternative: String) {
    hint = (hint.map { "\($0); or " } ?? "") + alternative
  }
}
