import GeoQuery

/// A sort, a skip and a limit, for any dialect. Most queries have none.
struct Paging {
  private(set) var sort: [(path: String, isAscending: Bool)] = []
  let skip: Int?
  let limit: Int?

  init(_ world: World) {
    let random = world.random
    if random.percent(28) {
      let paths = random.sample(
        1...random.pick([1, 1, 2]),
        of: ["n", "s", "a", "b", "a.p", "a.q", "b.p.q", "tags", "tags.0", "stops.n"])
      // Without `_id` at the end there are ties, and only the choice of documents can be compared.
      sort = (paths + (random.percent(95) ? ["_id"] : [])).map { ($0, random.percent(50)) }
    }
    skip = random.percent(sort.isEmpty ? 4 : 30) ? random.int(0...4) : nil
    limit = random.percent(sort.isEmpty ? 10 : 50) ? random.int(0...12) : nil
  }

  /// A server may project before it sorts, which changes a dotted sort key. So the two never share one.
  func allowsProjecting(_ path: String) -> Bool { !path.contains(".") || !sort.contains { $0.path == path } }

  var sortDocument: Document { Document(sort.map { ($0.path, $0.isAscending ? 1 : -1) }) }
}
