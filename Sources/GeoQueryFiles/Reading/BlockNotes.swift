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
  /// The records from which no location could be derived, or a doubtful one.
  var badLocations = Faults()
  var hasLocations = false
  /// Of a table whose types are still a guess.
  var survey: TableSurvey?

  /// Adds the notes of the next block, whose lines count from `line`.
  mutating func merge(_ later: BlockNotes, from line: Int) {
    foreignCRS = foreignCRS ?? later.foreignCRS
    skipped.merge(later.skipped, from: line)
    badLocations.merge(later.badLocations, from: line)
    hasLocations = hasLocations || later.hasLocations
  }

  func warnings(in file: String) -> [QueryWarning] {
    var warnings: [QueryWarning] = []
    if let foreignCRS {
      let advice = "its coordinates are read as longitude and latitude all the same; convert it to WGS 84"
      warnings.append(
        QueryWarning(.suspiciousData, "\(file): the crs is \(foreignCRS.quoted), but \(advice)"))
    }
    if let (line, message) = badLocations.first {
      let others =
        badLocations.count > 1 ? ", one of \(badLocations.count) records with no usable location" : ""
      warnings.append(
        QueryWarning(
          .suspiciousData,
          "\(file):\(line): \(message)\(others); correct the data, or name other coordinates",
          remedies: [.coordinates]))
    }
    if let (line, message) = skipped.first {
      let records = skipped.count.counted("invalid record")
      warnings.append(
        QueryWarning(.skippedRecords, "\(file): skipped \(records); the first is at line \(line): \(message)")
      )
    }
    return warnings
  }
}
