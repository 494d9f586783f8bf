import GeoQuery
import GeoQueryGateway

extension SpecRequest {
  var wireForm: Gateway.Request {
    get throws(QueryError) { try Gateway.Request(document: document) }
  }

  /// Whether the request cannot change anything on a Parse or a Kinvey server.
  var isRead: Bool {
    if batch != nil { return header("content-type")?.lowercased().contains("form") != true }
    guard (try? wireForm.isRead) == true else { return false }
    guard method == "POST" else { return ["GET", "HEAD", "OPTIONS"].contains(method) }
    // Only Parse heeds `_method`, and only in JSON. To any other route, the POST would be a write.
    let type = header("content-type")?.lowercased() ?? ""
    return ReadRoute(pathParts.route)?.dialect == .parse && fields != nil
      && !type.contains("form")
  }
}
