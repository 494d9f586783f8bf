/// A backend's data as a ``CollectionSchema`` is inferred from it. Looking at it uses nothing up, not even a pipe.
package struct DataPreview {
  /// Calls the closure with each match of a plain query, in order, until it returns false.
  package typealias Scan = (Query, (Document) -> Bool) throws(QueryError) -> Void

  /// What the user or the data states.
  package var stated: CollectionSchema
  package var scan: Scan
  /// What errors call the data.
  package var name: String?
  /// How many documents are searched for a first location.
  package var searchLimit = 1_000_000
  /// False only if no document has an object or an array at the path. It spares a scan.
  package var mayHoldLocation: (FieldPath) throws(QueryError) -> Bool = { _ in true }
  /// The error for a request that needs a location, where none is found.
  package var absence: () throws(QueryError) -> QueryError = {
    QueryError(.invalidData, "no field seems to hold a location", hint: "name it").remedied(
      by: .locationField)
  }
  /// If the data is one object, the paths of its arrays of records.
  package var recordPaths: [String] = []
  /// The records at one of ``recordPaths``. They state that path.
  package var records: (String) -> DataPreview? = { _ in nil }

  package init(stating stated: CollectionSchema, scan: @escaping Scan) {
    (self.stated, self.scan) = (stated, scan)
  }

  /// The same data with `locations` in each document, the first of them as its own.
  func adding(_ locations: [DerivedLocation]) -> DataPreview {
    guard let first = locations.first else { return self }
    var located = self
    located.stated.derived = locations
    located.stated.location = try? stated.location ?? FieldPath(first.field)
    located.scan = { query, visit throws(QueryError) in
      let test = try PreparedQuery(query)
      try scan(Query()) { document in
        let document = Locator.locating([document], by: locations)[0]
        return (try? test.matches(document)) != true || visit(document)
      }
    }
    return located
  }
}
