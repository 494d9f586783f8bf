/// What the documents that a policy shows say of their schema. Each look at the data is made once, if at all.
package final class DataSample {
  let data: DataPreview
  let policy: Policy?
  private var knownDocuments: [Document]?
  private var knownDerivable: DerivableLocations?
  private var hasLookedFurther = false

  package init(of data: DataPreview, under policy: Policy? = nil) {
    (self.data, self.policy) = (data, policy)
  }

  /// Calls `visit` with the visible documents that pass `filter`, until it returns false.
  func scan(_ filter: FilterNode = .always, near: Near? = nil, limit: Int, _ visit: (Document) -> Bool)
    throws(QueryError)
  {
    var query = Query(root: filter, near: near)
    query.limit = limit
    var count = 0
    try data.scan(try policy?.requirementsAlone.map(query.restricted(by:)) ?? query) { document in
      count += 1
      return visit(document) && count < limit
    }
  }

  func first(where filter: FilterNode, near: Near? = nil) throws(QueryError) -> Document? {
    var found: Document?
    try scan(filter, near: near, limit: 1) { document in
      found = document
      return false
    }
    return found
  }

  /// The first thousand visible documents, or fewer if they are large.
  func documents() throws(QueryError) -> [Document] {
    if let knownDocuments { return knownDocuments }
    var (documents, size) = ([Document](), 0)
    try scan(limit: 1000) { document in
      documents.append(document)
      // The size of hidden fields must not decide how many are seen.
      size += policy?.hidesFields == true ? 0 : document.withPacked(\.size)
      return size < 4 << 20
    }
    knownDocuments = documents
    return documents
  }

  /// Adds to ``documents()`` those from the first that has a location, and returns whether there is one.
  func takeLaterDocuments() throws(QueryError) -> Bool {
    let first = try documents()
    guard !exchange(&hasLookedFurther, with: true), first.count < data.searchLimit else { return false }
    var (finder, later) = (LocationFinder(under: policy), [Document]())
    var ranking = LocationRanking(under: policy)
    try scan(limit: data.searchLimit) { document in
      let isWanted = document.withPacked { packed in
        ranking.observe(packed)
        return !later.isEmpty || !ranking.isEmpty || finder.location(in: packed) != nil
      }
      if isWanted { later.append(document) }
      return later.count < 50
    }
    guard !later.isEmpty else { return false }
    (knownDocuments, knownDerivable) = (later + first, nil)
    return true
  }

  /// The locations that other values of the documents could make.
  package func derivable() throws(QueryError) -> DerivableLocations {
    if let knownDerivable { return knownDerivable }
    let stated = data.stated
    let derivable = DerivableLocations(
      in: stated.derivesLocations ? try documents() : [],
      findsKeys: stated.columns.isEmpty && stated.location == nil, besides: stated.location?.text,
      under: policy)
    knownDerivable = derivable
    return derivable
  }

  /// Whether one of ``documents()`` has an object or an array, and so perhaps a location, in `field`.
  package func contains(_ field: FieldPath) throws(QueryError) -> Bool {
    let test = try PreparedQuery(Query(root: .holdsContainer(at: field)))
    return try documents().contains { (try? test.matches($0)) == true }
  }

  /// Whether any visible document has a value in `field`. It may take a pass over the data.
  package func has(_ field: FieldPath) throws(QueryError) -> Bool {
    try first(where: .field(field, [.exists(true)])) != nil
  }

  /// Whether no visible document at all has one. It may take a pass over the data.
  package func lacks(_ field: FieldPath) throws(QueryError) -> Bool {
    try !data.mayHoldLocation(field) ? true : first(where: .holdsContainer(at: field)) == nil
  }

  /// The type of each field in the first visible document that has it. A field of a Parse class has one type.
  func types(of names: [String]) throws(QueryError) -> [String: FieldType] {
    var (found, open) = ([String: FieldType](), names)
    // The policy is about to refuse a query on so many fields, and must do so before any costly work.
    guard names.count <= 64 || policy?.maxConditions == nil else { return [:] }
    while true {
      let paths = open.flatMap(FieldTypes.storedKeys).compactMap { try? FieldPath($0) }
        .filter { policy?.allows($0) != false }
      guard !paths.isEmpty,
        let holder = try first(where: .or(paths.map { .field($0, [.noneOf([.value(.null)])]) }))
      else { return found }
      var types = FieldTypes()
      types.infer(from: Document(paths.map { ($0.text, holder[$0.text] ?? .null) }.filter { $0.1 != .null }))
      guard !types.byName.isEmpty else { return found }
      found.merge(types.byName) { first, _ in first }
      open.removeAll { found[$0] != nil }
    }
  }
}

extension FilterNode {
  package static func holdsContainer(at field: FieldPath) -> FilterNode {
    .field(field, [.type([.object, .array])])
  }
}
