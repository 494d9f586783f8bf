import Foundation
import GeoQuery
import GeoQueryFiles

/// Times loading `data`, indexing it, and each file of `batch` requests on one thread.
///
/// A query's time runs from its MongoDB document to its list of ids, so it includes reading, validating and
/// preparing the query. The ids go to the request file's name plus `.answers`, to be compared with the peers'.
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
    var (ids, ends) = ([Int](), [Int]())
    let seconds = try medianSeconds(rounds: 3) {
      ids.removeAll(keepingCapacity: true)
      ends.removeAll(keepingCapacity: true)
      for query in queries {
        for document in try collection.find(Query(document: query)) {
          ids.append(document["_id"]?.intValue ?? -1)
        }
        ends.append(ids.count)
      }
    }
    print(URL(fileURLWithPath: path).deletingPathExtension().lastPathComponent, seconds / Double(ends.count))
    let lines = zip([0] + ends, ends).map { ids[$0..<$1].map(String.init).joined(separator: " ") + "\n" }
    try lines.joined().write(toFile: path + ".answers", atomically: false, encoding: .utf8)
  }
}
