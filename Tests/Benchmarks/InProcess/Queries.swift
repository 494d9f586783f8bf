import Foundation
import GeoQuery
import GeoQueryFiles

/// Times loading `data`, indexing it, and each file of `batch` requests on one thread.
///
/// For requests called `circle`, it prints the seconds of `circle.read`, from the query's document to a `Query`; of
/// `circle`, from that to its documents; and of `circle.ids`, which is the same with a look at each one's `_id`. The
/// ids go to the request file's name plus `.answers`, to be compared with the peers'.
func timeQueries(over data: String, in requestFiles: some Sequence<String>) throws {
  var documents: [Document] = []
  let load = try medianSeconds(rounds: 3) {
    documents = []
    documents = try DataFile(path: data).documents()
  }
  print("load", load)

  var collection = LocalCollection()
  for (number, path) in requestFiles.enumerated() {
    let queries = try DataFile(path: path).documents().compactMap { $0["query"]?.documentValue }
    if number == 0 {
      // The first query makes the index, and is too quick to matter beside it.
      let index = try medianSeconds(rounds: 3) {
        collection = LocalCollection(documents)
        _ = try collection.find(Query(document: queries[0]))
      }
      print("index", index)
    }
    let name = URL(fileURLWithPath: path).deletingPathExtension().lastPathComponent
    // Queries are built a few at a time, so each is new, and still in the cache as one that a program has just made is.
    func time(_ row: String, starting start: () -> Void, _ work: (Query) throws -> Void) throws {
      let rounds = try (0..<3).map { _ in
        start()
        return try stride(from: 0, to: queries.count, by: 16).reduce(Duration.zero) { total, first in
          let built = try queries[first...].prefix(16).map(Query.init(document:))
          return try total + ContinuousClock().measure { for query in built { try work(query) } }
        }
      }
      print(name + row, rounds.sorted()[1] / .seconds(1) / Double(queries.count))
    }
    let reading = try medianSeconds(rounds: 3) { for query in queries { _ = try Query(document: query) } }
    print(name + ".read", reading / Double(queries.count))
    var (count, ids, ends) = (0, [Int](), [Int]())
    try time("", starting: { count = 0 }, { count += try collection.find($0).count })
    try time(
      ".ids",
      starting: {
        ids.removeAll(keepingCapacity: true)
        ends = []
      },
      { query in
        for document in try collection.find(query) { ids.append(document["_id"]?.intValue ?? -1) }
        ends.append(ids.count)
      })
    precondition(count == ids.count)
    try write(zip([0] + ends, ends).map { Array(ids[$0..<$1]) }, to: path + ".answers")
  }
}

/// Writes a line of numbers for each answer.
func write(_ answers: [[Int]], to path: String) throws {
  let lines = answers.map { $0.map(String.init).joined(separator: " ") + "\n" }
  try lines.joined().write(toFile: path, atomically: false, encoding: .utf8)
}
