import GeoQuery

/// Data files as one collection, which a search streams over in their order.
package struct FileSearch {
  let files: [DataFile]
  private let progress: ((ReadProgress) -> Void)?

  /// There is at least one file. `progress` is called on the caller's thread, after each block of a file.
  package init(_ files: [DataFile], progress: ((ReadProgress) -> Void)? = nil) {
    self.files = files
    self.progress = progress
  }
}

extension FileSearch: QueryBackend {
  /// One file, and the search in its terms.
  private typealias Part = (file: DataFile, search: Search)

  package func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
    try search(for: query).forEachResult { try body($0.document) }
  }

  package func count(_ query: Query) throws(QueryError) -> Int {
    try search(for: query, result: .count).total()
  }

  /// That of the first file. A search is bound again for each other one.
  package func schema(for request: SchemaRequest) throws(QueryError) -> CollectionSchema {
    try files[0].schema(for: request)
  }

  package func count(of search: Search) throws(QueryError) -> (count: Int, warnings: [QueryWarning]) {
    var count = 0
    let warnings = try scan(parts(of: search), keepingMatches: false) { _, block, _ in
      count += block.report.matchCount
      return true
    }
    return (count, warnings)
  }

  package func forEachMatch(of search: Search, _ body: (Match) throws -> Void) throws -> [QueryWarning] {
    let (query, parts) = (search.query, try parts(of: search))
    if query.near != nil || !query.sort.isEmpty, query.limit != 0 { return try forEachInOrder(parts, body) }
    var (toSkip, wanted) = (query.skip, query.limit ?? .max)
    var failure: (any Error)?
    let warnings = try scan(parts, keepingMatches: true) { part, block, start in
      let results = zip(block.documents, block.rows).dropFirst(toSkip).prefix(wanted)
      toSkip = max(0, toSkip - block.documents.count)
      do {
        for (document, row) in results {
          wanted -= 1
          try body(
            parts[part].search.shaped(
              Match(document: document, distance: nil, position: start + row.position)))
        }
      } catch {
        failure = error
      }
      return failure == nil && wanted > 0
    }
    if let failure { throw failure }
    return warnings
  }

  private func parts(of search: Search) throws(QueryError) -> [Part] {
    try files.enumerated().map { index, file throws(QueryError) in
      let search = index == 0 ? search : try search.rebound(to: file)
      return (try file.read(as: search.schema), search)
    }
  }

  private func forEachInOrder(_ parts: [Part], _ body: (Match) throws -> Void) throws -> [QueryWarning] {
    let query = parts[0].search.wholeQuery
    var collector = ResultCollector(try PreparedQuery(query, budget: parts[0].search.budget))
    var starts: [(position: Int, part: Int)] = []
    let warnings = try scan(parts, keepingMatches: true) { part, block, start throws(QueryError) in
      if starts.last?.part != part { starts.append((start, part)) }
      for (document, row) in zip(block.documents, block.rows) {
        // A few survivors must not keep whole blocks alive.
        let kept = query.limit == nil ? document : document.withPacked(Document.init(copying:))
        try collector.add(kept, position: start + row.position, distance: row.measure)
      }
      return true
    }
    for match in try collector.results() {
      try body(parts[starts.last { $0.position <= match.position }?.part ?? 0].search.shaped(match))
    }
    return warnings
  }

  /// `consume` also gets the number of documents in the files before. It returns false to stop.
  private func scan(
    _ parts: [Part], keepingMatches: Bool,
    _ consume: (_ part: Int, BlockResult<MatchTask.Report>, _ start: Int) throws(QueryError) -> Bool
  ) throws(QueryError) -> [QueryWarning] {
    do {
      return try scanOpenly(parts, keepingMatches: keepingMatches, consume)
    } catch {
      throw error.concealed(by: parts[0].search.query.policy)
    }
  }

  private func scanOpenly(
    _ parts: [Part], keepingMatches: Bool,
    _ consume: (Int, BlockResult<MatchTask.Report>, Int) throws(QueryError) -> Bool
  ) throws(QueryError) -> [QueryWarning] {
    var (warnings, start, wantsMore) = ([QueryWarning](), 0, true)
    var advisor: StreamAdvisor?
    var hasSeenAll = true
    let hidesData = parts[0].search.query.policy?.hidesData == true
    for (index, (file, search)) in parts.enumerated() {
      guard wantsMore else { return warnings }
      let task = MatchTask(
        try PreparedQuery(
          keepingMatches ? search.query : search.query.forCounting, budget: search.budget),
        keepsMatches: keepingMatches,
        presumedAbsent: try file.fieldsPresumedAbsent(by: search))
      var (count, passedOver, isChecked) = (0, 0, false)
      if search.raisesWarnings, parts.count > 1, !hidesData,
        let warning = try file.warningOfAbsence(of: search.query.geoFields)
      {
        warnings.append(warning)
      }
      let readingWarnings = try file.scan(task, budget: search.budget, progress: progress) {
        block throws(QueryError) in
        if !exchange(&isChecked, with: true) { warnings += try search.check(against: file.assumptions()) }
        passedOver += block.report.passedOverCount
        if advisor?.merge(block.report.advisor) == nil { advisor = block.report.advisor }
        count += block.documentCount
        hasSeenAll = block.failure == nil && block.sourceEnd >= file.text.source.size ?? .max
        wantsMore = try consume(index, block, start)
        return wantsMore
      }
      warnings += readingWarnings.compactMap { $0.concealed(by: search.query.policy) }
      if passedOver > 0, !hidesData {
        let records = passedOver.counted("record")
        let advice = "MongoDB does the same; `check` says what to mend"
        warnings.append(
          QueryWarning(
            .suspiciousData,
            "\(file.name): left out \(records) that would match but for an invalid outline; \(advice)"))
      }
      start += count
    }
    // Whether a scan that stopped had seen everything tells how much is hidden after its last result.
    guard wantsMore || hasSeenAll && !hidesData, let advice = advisor?.warnings else { return warnings }
    guard !hidesData else { return warnings + advice }
    let (file, geoFields) = (parts[0].file, parts[0].search.query.geoFields)
    return warnings + advice.map { file.explaining($0, geoFields: geoFields, asReadFrom: files[0]) }
  }
}

extension DataFile: QueryBackend {
  /// Calls `body` with each result in order. Without a sort or near, it stops reading at the limit.
  ///
  /// A geo field that the file lacks means its own location: a feature's geometry, or what its coordinates make.
  public func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
    try FileSearch([self]).forEach(matching: query, body)
  }

  /// Returns how many documents match, ignoring skip and limit.
  public func count(_ query: Query) throws(QueryError) -> Int { try FileSearch([self]).count(query) }

  /// Answers the engine by a scan of the file.
  public func forEachMatch(of search: Search, _ body: (Match) throws -> Void) throws -> [QueryWarning] {
    try FileSearch([self]).forEachMatch(of: search, body)
  }

  /// Counts for the engine by a scan of the file.
  public func count(of search: Search) throws(QueryError) -> (count: Int, warnings: [QueryWarning]) {
    try FileSearch([self]).count(of: search)
  }

  /// The geo fields that were taken for the reader's location on the evidence of a pipe's first bytes alone.
  fileprivate func fieldsPresumedAbsent(by search: Search) throws(QueryError) -> [PresumedAbsence] {
    guard text.source.isPipe else { return [] }
    let query = search.query
    return try search.writtenGeoFields.filter { search.schema.field(meantBy: $0) != $0 && !query.hides($0) }
      .map { field throws(QueryError) in
        try PresumedAbsence(of: field, among: query.policy?.requirements ?? [])
      }
  }
}
