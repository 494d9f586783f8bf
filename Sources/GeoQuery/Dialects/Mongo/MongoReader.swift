/// Reads the arguments of MongoDB's `find` into the tree.
enum MongoReader {
  private static let keys = ["filter", "sort", "skip", "limit", "projection", "countFilter"]

  /// Checks the keys and the types of their values. Nulls are ignored.
  static func checkParts(_ query: PackedValue) throws(QueryError) {
    for (key, value) in query.fields {
      let wantsNumber = key.equals(literal: "skip") || key.equals(literal: "limit")
      guard wantsNumber || key.equals(literal: "filter") || keys.contains(key.string) else {
        guard !key.equals(literal: "pipeline"), !key.equals(literal: "distinct") else {
          throw QueryError(
            .unsupported, "a query document with '\(key.string)' is a pipeline, and one query is needed here")
        }
        let hint = key.string.didYouMean(among: keys + ["pipeline", "distinct"])
        throw QueryError(
          .invalidQuery, "unknown key \(key.string.quoted) in a mongo query",
          hint: hint ?? "the keys are \(keys.joined(separator: ", "))")
      }
      guard query[bytes: key]?.start == value.start else {
        throw QueryError(.invalidQuery, "a mongo query has '\(key.string)' twice")
      }
      guard value.kind == .null || (wantsNumber ? value.isNumber : value.kind == .document) else {
        let wanted = wantsNumber ? "a number" : "an object"
        throw QueryError(.invalidQuery, "'\(key.string)' must be \(wanted), not \(value.typeDescription)")
      }
    }
  }

  static func query(from document: Document) throws(QueryError) -> Query {
    try document.withPacked { parts throws(QueryError) in
      guard parts.size <= 2 * Limits.maxBytes else { throw Limits.tooLarge("the query") }
      guard !parts.isDeeper(than: Limits.maxDepth + 1) else { throw Limits.tooDeep("the query") }
      var (filter, sort, skip, limit, projection, counted):
        (PackedValue?, PackedValue?, PackedValue?, PackedValue?, PackedValue?, PackedValue?)
      for (key, value) in parts.fields where value.kind != .null {
        switch key {
        case "filter": filter = value
        case "sort": sort = value
        case "skip": skip = value
        case "limit": limit = value
        case "projection": projection = value
        case "countFilter": counted = value
        default: break
        }
      }
      var query = if let filter { try FilterReader.query(from: filter, in: document) } else { Query() }
      if let sort { query.sort = try SortKey.keys(in: sort) }
      if let skip { query.skip = try count(skip, named: "skip") }
      if let limit, case let limit = try count(limit, named: "limit"), limit > 0 { query.limit = limit }
      if let projection {
        // A near that was folded away leaves only its warning, and the server then returns no distance.
        let hadNear = query.near == nil && query.readerWarnings.contains { $0.code == .ignoredKey }
        query.projection = try MongoProjectionReader.projection(
          from: document.value(of: projection).documentValue ?? [:], hasNear: query.near != nil || hadNear)
        if hadNear { query.projection = try query.projection?.withoutDistance() }
      }
      if let counted { try apply(countFilter: counted, in: document, to: &query) }
      return query
    }
  }

  /// A count filter is what the writer derives from the filter, or all that is left of it after `limit: 0`.
  private static func apply(countFilter: PackedValue, in document: Document, to query: inout Query)
    throws(QueryError)
  {
    let counted = try FilterReader.query(from: countFilter, in: document)
    query.wantsCount = true
    if query.root == .nor([.always]) {
      (query.root, query.near, query.limit) = (counted.root, counted.near, 0)
    } else if try MongoWriter.countFilter(for: query) != MongoWriter.countFilter(for: counted) {
      throw QueryError(
        .unsupported, "countFilter selects other documents than filter does",
        hint: "ask for that count in a query of its own")
    }
  }

  private static func count(_ value: PackedValue, named name: String) throws(QueryError) -> Int {
    guard let number = value.number, number > -1 || number.isNaN else {
      throw QueryError(.invalidQuery, "\(name) must be zero or more, not \(Value(copying: value))")
    }
    return number.isNaN ? 0 : Int(clamping: value.truncatedInteger ?? .max)
  }
}
