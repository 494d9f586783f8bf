#if !MongoDB
  import GeoQuery

  /// In a build without the driver, no server can be named.
  package final class MongoServer: Sendable {
    private let failure = QueryError(
      .backend, "this build of GeoQuery has no MongoDB driver",
      hint: "run 'make install', or install libmongoc-dev and build with '--traits MongoDB'")
    var defaultDatabase: String? { nil }

    package init(uri: String, timeout: Duration? = nil) throws(QueryError) { throw failure }

    @discardableResult
    package func run(_ command: Document, in database: String, writes: Bool = false, budget: Budget? = nil)
      throws
      -> Document
    {
      throw failure
    }

    func forEach(
      _ command: CursorCommand, in database: String, budget: Budget?, _ body: (Document) throws -> Void
    )
      throws
    {
      throw failure
    }
  }
#endif
