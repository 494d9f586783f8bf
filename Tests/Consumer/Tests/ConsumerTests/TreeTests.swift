import GeoQuery
import Testing

@Test func `a query can be walked and rewritten`() throws {
  let query = try Query(KinveyQuery(format: "name BEGINSWITH[c] 'caf' AND rating >= 4"))

  var prefixes: [String] = []
  query.filter.walk { node in
    if case .field(_, .text(let match)) = node, match.position == .prefix { prefixes.append(match.text) }
  }
  #expect(prefixes == ["caf"])

  let stars = try FieldPath("stars")
  let rewritten = query.rewriting { node in
    guard case .field(let path, let condition) = node, path.text == "rating" else { return nil }
    return Filter(.field(stars, condition))
  }
  let open = rewritten && Field("open") == true

  let cafes = LocalCollection([
    ["name": "Café", "stars": 4, "open": true], ["name": "Café", "stars": 4],
    ["name": "Café", "rating": 5, "open": true],
  ])
  #expect(try cafes.count(open) == 1)
}

/// Reads a search box's words: `city:Bern` must hold, and `-city:Bern` must not.
func query(fromSearch text: String) throws -> Query {
  let filters = try text.split(separator: " ").map { word in
    let parts = word.trimmingPrefix("-").split(separator: ":", maxSplits: 1).map(String.init)
    guard parts.count == 2 else { throw QueryError(.syntax, "expected FIELD:TEXT, found '\(word)'") }
    let test = Filter(.field(try FieldPath(parts[0]), .compare(.equal, .string(parts[1]))))
    return word.hasPrefix("-") ? !test : test
  }
  return Query(.all(filters))
}

@Test func `a dialect of one's own runs, and translates to the others`() throws {
  let search = try query(fromSearch: "city:Bern -kind:bar")
  let places = LocalCollection([
    ["city": "Bern", "kind": "cafe"], ["city": "Bern", "kind": "bar"], ["city": "Thun"],
  ])
  #expect(try places.count(search) == 1)
  #expect(try places.find(Query(document: search.document(in: .parse))) == places.find(search))
  #expect(throws: QueryError.self) { try query(fromSearch: "Bern") }
}
