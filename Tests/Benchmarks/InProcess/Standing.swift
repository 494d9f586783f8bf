import GeoQuery
import GeoQueryFiles

/// Times files of `batch`'s `watch` and `change` requests, and prints the seconds of `watch`, `change` and `unwatch`.
///
/// A query's key is its line's number. Each change's keys go to the file's name plus `.answers`, as 3 × key, plus 1 for
/// an update and 2 for a leave.
func timeStandingQueries(watches: String, changes path: String) throws {
  let queries = try DataFile(path: watches).documents().compactMap { $0["query"]?.documentValue }
    .map(Query.init(document:))
  let changes = try DataFile(path: path).documents().map {
    ($0["old"]?.documentValue, $0["new"]?.documentValue)
  }
  var standing = StandingQueries<Int>()
  let watch = try medianSeconds(rounds: 1) {
    for (key, query) in queries.enumerated() { try standing.watch(query, as: key) }
  }
  print("watch", watch / Double(queries.count))

  var count = 0
  let change = try medianSeconds(rounds: 3) {
    for (old, new) in changes { count += try standing.change(from: old, to: new).enter.count }
  }
  precondition(count > 0)
  print("change", change / Double(changes.count))
  let answers = try changes.map { try standing.change(from: $0, to: $1) }.map { change in
    [change.enter, change.update, change.leave].enumerated().flatMap { kind, keys in
      keys.map { 3 * $0 + kind }
    }
  }
  try write(answers.map { $0.sorted() }, to: path + ".answers")

  let unwatch = medianSeconds(rounds: 1) { for key in queries.indices { standing.unwatch(key) } }
  precondition(standing.count == 0)
  print("unwatch", unwatch / Double(queries.count))
}
