import GeoQuery
import Testing

@Suite struct QueryDocumentTests {
  @Test(arguments: [
    (#"{}"#, "keep one of"),
    (#"{"parse": {}, "mongo": {}}"#, "keep one of"),
    (#"{"kinvy": {}}"#, "did you mean 'kinvey'?"),
    (#"{"where": {}}"#, #"{"parse": {"where": …}}"#),
    (#"{"parse": {"were": {}}}"#, "did you mean 'where'?"),
    (#"{"parse": {"sort": "a"}}"#, "the keys are where, order"),
    (#"{"parse": {"rules": "strict"}}"#, "must be guide or server"),
    (#"{"parse": {"limit": "5"}}"#, "must be a whole number"),
    (#"{"parse": {"schema": {"tags": {"type": "array"}}}}"#, "did you mean 'Array'?"),
    (#"{"parse": {"where": {"_id": "a"}}}"#, "write 'objectId'"),
    (#"{"parse": {"where": {"due": {"$gt": {"$date": "2020-01-01"}}}}}"#, #""__type": "Date""#),
    (#"{"kinvey": {"feilds": []}}"#, "did you mean 'fields'?"),
    (#"{"kinvey": "a == 1"}"#, "must be an object"),
  ])
  func `a malformed query document says what to write`(json: String, advice: String) throws {
    let error = try #require(throws: QueryError.self) { try Query(document: Document(json: json)) }
    #expect(error.code == .invalidQuery)
    #expect(error.description.contains(advice))
  }

  @Test(arguments: Dialect.allCases)
  func `a translation leaves out the keys that say nothing`(dialect: Dialect) throws {
    #expect(try Query().document(in: dialect) == [dialect.name: [:]])
  }

  @Test func `the refusal of _geoloc suggests a rename`() throws {
    let query = try Query(KinveyQuery(format: "_geoloc != nil"))
    let error = try #require(throws: QueryError.self) { try ParseQuery(query) }
    #expect(error.code == .unsupported)
    #expect(error.remedies == [.rename(old: "_geoloc", new: "location")])
  }

  @Test func `the manual's example runs`() throws {
    let query = try Query(url: "where=%7B%22stars%22%3A%7B%22%24gte%22%3A4%7D%7D&limit=10")
    let kinvey = try KinveyQuery(query)  // stars >= %@
    let request = try query.url(in: .kinvey)

    #expect(kinvey.json == #"{"format":"stars >= %@","args":[4],"limit":10}"#)
    #expect(request == "query=%7B%22stars%22%3A%7B%22%24gte%22%3A4%7D%7D&limit=10")
  }
}
