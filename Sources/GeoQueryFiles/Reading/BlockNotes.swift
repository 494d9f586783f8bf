import GeoQuery

/// What a reader noticed in a block, beside its documents.
struct BlockNotes: Sendable {
  /// How many records had one kind of fault, and the first of them.
  struct Faults {
    private(set) var count = 0
    private(set) var first: (line: Int, message: String)?

    mutating func add(line: Int, _ message: String) {
      count += 1
      if first == nil { first = (line, message) }
    }

    mutating func merge(_ later: Faults, from line: Int) {
      count += later.count
      first = first ?? later.first.map { ($0.line + line, $0.message) }
    }
  }

  /// The name of a reference system other than WGS 84.
  var foreignCRS: String?
  var skipped = Faults()
  /// The records whose location a query misses, and those that have one coordinate.
  var missedLocations = Faults()
  var halfLocations = Faults()
  var parseTypes = FieldTypes()
  /// Of a table whose types are still a guess.
  var survey: TableSurvey?

  /// Adds the notes of the next block, whose lines count from `line`.
  mutating func merge(_ later: BlockNotes, from line: Int) {
    foreignCRS = foreignCRS ?? later.foreignCRS
    skipped.merge(later.skipped, from: line)
    missedLocations.merge(later.missedLocations, from: line)
    halfLocations.merge(later.halfLocations, from: line)
    parseTypes.merge(later.parseTypes)
  }

  func warnings(in file: String) -> [QueryWarning] {
    let kinds: [(Faults, QueryWarning.Code, (Int) -> String)] = [
      (halfLocations, .suspiciousData, { "\($0.counted("record")) had only one coordinate" }),
      (missedLocations, .skippedRecords, { "skipped the location of \($0.counted("record"))" }),
      (skipped, .skippedRecords, { "skipped \($0.counted("invalid record"))" }),
    ]
    return kinds.compactMap { faults, code, summary in
      faults.first.map { line, message in
        let headline = "\(file): \(summary(faults.count))"
        var warning = QueryWarning(code, "\(headline); the first is at line \(line): \(message)")
        warning.discreetMessage = headline
        return warning
      }
    }
  }
}
