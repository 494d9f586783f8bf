import GeoQuery

extension DataFile {
  /// What this reading decided about fields. A large table's are final only after a scan has begun to give results.
  func assumptions() throws(QueryError) -> [String: FieldAssumption] {
    if let table = latest.layout.table { return table.assumptions }
    guard let wrapper = layout.wrapper, !wrapper.lists.isEmpty,
      let object = try firstDocuments().documents.first
    else { return [:] }
    // The one object is taken for a record, which it is not if a query tests a key of the records inside it.
    var assumptions: [String: FieldAssumption] = [:]
    for list in wrapper.lists.reversed() {
      let keys = Set(try records(in: list)?.firstDocuments().documents.flatMap(\.keys) ?? [])
      for key in keys where object[key] == nil {
        let error = QueryError(
          .invalidData,
          "\(name): the file is one object, and \(key.quoted) is in the records of its \(list.quoted)",
          hint: "name that array"
        ).remedied(by: .records(list))
        assumptions[key] = FieldAssumption(
          doubt: .init(error, failingFrom: .returned, otherwise: .suspiciousData))
      }
    }
    return assumptions
  }

  package var holdsParseObjects: Bool { layout.holdsParseObjects }

  /// The types that the objects of a Parse export state: all of them, or those of its first block.
  package func parseTypes(ofAll: Bool) throws(QueryError) -> FieldTypes {
    var (file, types) = (try preview(), FieldTypes())
    if !ofAll { (file.text.blockSize, file.text.readsAhead) = (min(text.blockSize, 1 << 16), false) }
    _ = try file.scan(ParseTypesTask()) { block in
      types.merge(block.notes.parseTypes)
      return ofAll
    }
    return types
  }
}

private struct ParseTypesTask: RecordTask {
  var keys: [String] { [] }
  var wantsParseTypes: Bool { true }

  func select(_ document: PackedValue) -> Double? { nil }
}
