import GeoQuery
import GeoQuerySpec
import Testing

@Test(arguments: 1...12 as ClosedRange<UInt64>)
func `many standing queries that come and go each answer as a find does`(seed: UInt64) throws {
  var generator = QueryGenerator(seed: seed)
  let documents = generator.data.documents
  var (standing, found) = (StandingQueries<Int>(), [Int: Set<Int>]())
  for step in 0..<240 {
    guard var query = try? Query(document: generator.nextQuery()) else { continue }
    (query.skip, query.limit, query.sort) = (0, nil, [])
    guard let matches = try? LocalCollection(documents).matches(query) else { continue }
    try standing.watch(query, as: step % 150)
    found[step % 150] = Set(matches.map(\.position))
    if step % 5 == 0 { #expect(standing.unwatch(step / 2) == (found.removeValue(forKey: step / 2) != nil)) }
  }
  #expect(standing.count == found.count && found.count > 80)
  for new in documents.indices.dropFirst() {
    func keys(_ matched: Bool, _ matches: Bool) -> [Int] {
      found.filter { ($1.contains(new - 1), $1.contains(new)) == (matched, matches) }.keys.sorted()
    }
    let change = try standing.change(from: documents[new - 1], to: documents[new])
    #expect(
      [change.enter, change.update, change.leave].map { $0.sorted() }
        == [keys(false, true), keys(true, true), keys(true, false)])
    #expect(change.failures == [:])
  }
}
