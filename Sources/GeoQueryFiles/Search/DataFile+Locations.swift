import GeoQuery

extension DataFile: BindableData {
  /// The field that holds the documents' locations, for a caller who was given none.
  ///
  /// It is the reader's own, or else the likeliest among the first documents that have any.
  ///
  /// - Throws: `invalid-data` if several are as likely.
  package func locationField(under policy: Policy?) throws(QueryError) -> FieldPath? {
    var file = try current().under(policy)
    if let field = file.ownLocationField { return try FieldPath(field) }
    let derivable = try file.derivable()
    if derivable.likeliest.isEmpty { file = try file.settled() }
    let ranking = try file.rankFields(under: policy, beyondFirstBlock: derivable.likeliest.isEmpty)
    if let wrapper = file.layout.wrapper, !wrapper.isLocated(by: ranking, or: derivable),
      let records = try file.wrappedFile(holding: [])
    {
      return try records.locationField(under: policy)
    }
    if derivable.outweighs(ranking.evidence) { return try derivable.likeliestField(in: name) }
    if ranking.isEmpty, let problem = file.layout.pointProblem { throw problem }
    do {
      return try ranking.likeliest()
    } catch {
      throw error.at(name)
    }
  }

  private func rankFields(under policy: Policy?, beyondFirstBlock: Bool) throws(QueryError) -> LocationRanking
  {
    var ranking = try LocationRanking(under: policy)
    let readsOn = beyondFirstBlock && layout.table?.structuredColumns.isEmpty != true
    var seen = 0
    // A bad record is for the real pass to report.
    _ = try? preview().scan(LocationFieldTask(ranking)) { block in
      ranking.merge(block.report)
      seen += block.documentCount
      return readsOn && ranking.isEmpty && seen < LocationRanking.mostDocuments
    }
    return ranking
  }

  package func locationField() throws(QueryError) -> String? { try locationField(under: nil)?.text }

  /// The same, for a caller who cannot do without one.
  package func requireLocationField() throws(QueryError) -> String {
    if let field = try locationField() { return field }
    var error = QueryError(.invalidData, "\(name): no field seems to hold a location")
    (error.hint, error.remedies) =
      layout.table != nil
      ? ("name its columns of coordinates", [.coordinates])
      : ("name it, or the keys of its coordinates", [.locationField, .coordinates])
    if let advice = try adviceOnPairsInText() { (error.hint, error.remedies) = (advice, [.locationField]) }
    guard let wrapper = wrapper(ofRecords: \.seemsToHaveLocations) else { throw error }
    let advice = "name the array of the records, \(wrapper.listNames)"
    // The records of a file's one wrapper would have been found if they had a location.
    throw layout.wrapper == nil
      ? wrapper.advising(error, advice)
      : wrapper.advising(error, "\(advice), and their coordinates", .coordinates)
  }

  package var namesLocation: Bool { true }

  package func location(meantBy field: FieldPath, among visible: [FilterNode], under policy: Policy?)
    throws(QueryError)
    -> FieldPath?
  {
    let file = try current().under(policy)
    return try file.location(meantBy: field, among: visible) { () throws(QueryError) in
      try file.lacks(field, among: visible)
    }
  }

  /// `isLacking` says whether no document of this reading has the field, which takes a pass over them.
  func location(
    meantBy field: FieldPath, among visible: [FilterNode], isLacking: () throws(QueryError) -> Bool
  )
    throws(QueryError) -> FieldPath?
  {
    if let records = try wrappedFile(holding: [field]) {
      return try records.location(meantBy: field, among: visible, under: policy)
    }
    let own = ownLocationField
    guard field.root != own else { return nil }
    // Coordinates that were named inside a field say how that field is to be read.
    if let given = derived.first, given.isInside(field) { return try FieldPath(given.field) }
    guard try !visible.isEmpty ? true : !plainlyHas(field) else { return nil }
    // A table's point stands for any name that is no column, so there is no need to look for others.
    let isForeign = own != nil && layout.table?.mentions(field) == false
    if !isForeign, let location = try derivable().field(derivedFrom: field) { return location }
    let hasOther = try own != nil || layout.pointProblem != nil ? true : !derivable().likeliest.isEmpty
    guard hasOther, try isLacking() else { return nil }
    if let own { return try FieldPath(own) }
    if let derived = try derivable().likeliestField(in: name) { return derived == field ? nil : derived }
    if let problem = layout.pointProblem { throw problem }
    return nil
  }

  /// Names this file, one of several, if none of its documents has one of the bound `fields`.
  func warningOfAbsence(of fields: [FieldPath]) throws(QueryError) -> QueryWarning? {
    guard layout.table == nil, ownLocationField == nil, try !firstDocuments().documents.isEmpty else {
      return nil
    }
    for field in fields where try !plainlyHas(field) {
      guard try lacks(field, among: []) else { continue }
      let advice = "name a field that every file has, or search this one apart"
      return QueryWarning(
        .suspiciousData, "\(name): no record has a location in \(field.text.quoted); \(advice)")
    }
    return nil
  }

  /// Names a `crs` other than WGS 84 in the first documents, or in their `fields`. A scan finds those of features.
  func warningsOfForeignCRS(in fields: [FieldPath]) throws(QueryError) -> [QueryWarning] {
    guard !fields.isEmpty, layout.table == nil, layout.json?.meaning != .features else { return [] }
    let paths = fields.map(CompiledPath.init)
    let names = try firstDocuments().documents.lazy.compactMap { document in
      document.withPacked { packed in
        let holders = (packed["features"] == nil ? [] : [packed]) + paths.flatMap { $0.values(in: packed) }
        return holders.compactMap(ReferenceSystem.foreignName).first
      }
    }
    return BlockNotes(foreignCRS: names.first).warnings(in: name)
  }

  /// Says why a table gives no location for one of `fields`, if it does not.
  func warningOfNoLocation(in fields: [FieldPath]) throws(QueryError) -> QueryWarning? {
    guard ownLocationField == nil, let guessed = layout.table, fields.contains(where: guessed.lacks),
      let table = try settled().layout.table, !table.names.isEmpty,
      let field = fields.first(where: table.lacks)
    else { return nil }
    guard table.names.contains(field.text) || table.structuredColumns.isEmpty else { return nil }
    let cause =
      table.names.contains(field.text)
      ? "the column \(field.text.quoted) holds no GeoJSON, WKT or pair of degrees, and no two columns"
      : "no two columns"
    let advice = try adviceOnPairsInText()
    return QueryWarning(
      .suspiciousData, "\(name): \(cause) are named as coordinates; \(advice ?? "name them")",
      remedies: [advice == nil ? .coordinates : .locationField])
  }

  /// Two short numbers in a text are a location only if a query names their field.
  private func adviceOnPairsInText() throws(QueryError) -> String? {
    try derivable().all.first?.textPath.map { "if \($0.quoted) holds latitudes and longitudes, name it" }
  }

  private func lacks(_ field: FieldPath, among visible: [FilterNode]) throws(QueryError) -> Bool {
    if let table = layout.table {
      return try !table.mentions(field) ? true : settled().layout.table?.lacks(field) == true
    }
    let file = try preview()
    // Looking for the key's bytes is far quicker than reading the records.
    let key = Array((field.root + (layout.json == nil ? "\0" : "\"")).utf8)
    var isMentioned = false
    do {
      try file.text.source.forEachRun { bytes, _ in
        isMentioned = isMentioned || bytes.includes(key)
        return max(0, bytes.count - key.count)
      }
    } catch {
      throw error.at(name)
    }
    guard isMentioned else { return true }
    var isFound = false
    _ = try? file.scan(FieldPresenceTask(field, among: visible)) { block in
      isFound = block.report
      return !isFound
    }
    return !isFound
  }

  /// What the documents carry into memory, if the reader knows more than they say.
  var origin: DocumentOrigin? {
    guard ownLocationField != nil || deriver != nil || layout.table != nil else { return nil }
    let (names, point) = (layout.table?.names ?? [], layout.table?.point?.columns)
    return DocumentOrigin(
      locationField: ownLocationField, locationProblem: layout.pointProblem, deriver: deriver,
      storesPointersAsIDs: layout.table?.holdsParseObjects == true, columns: names,
      locationColumns: point.map { [names[$0.latitude], names[$0.longitude]] } ?? [])
  }
}

extension TableLayout {
  /// Whether a column's name could lead to `field`.
  fileprivate func mentions(_ field: FieldPath) -> Bool { names.contains { $0.hasPrefix(field.root) } }

  /// A column of plain text, such as a `location` that names a room, is no geo field.
  fileprivate func lacks(_ field: FieldPath) -> Bool {
    !structuredColumns.contains { column in
      (try? FieldPath(column)).map { field.isWithin($0) || $0.isWithin(field) } == true
    }
  }
}

extension Wrapper {
  /// Whether the object has a location of its own, outside its arrays, and so is a record.
  func isLocated(by ranking: LocationRanking, or derivable: DerivableLocations) -> Bool {
    derivable.likelihood == .keys
      || ranking.evidence == .strong
        && ranking.best.contains { $0.text == $0.root && !lists.contains($0.text) }
  }
}
