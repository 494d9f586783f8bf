import GeoQuery
import Testing

@testable import GeoQueryFiles

struct ParseExportTests {
  @Test func `an export keeps its types, even those that only its last object states`() throws {
    let last =
      #"{"objectId":"z","hours":[7,19],"logo":{"__type":"File","name":"a.png","url":"https://example.com/f/a.png"},"#
      + #""at":{"__type":"GeoPoint","latitude":50.5,"longitude":10.5},"menu":{"__type":"Relation","className":"Drink"}}"#
    let early = String(repeating: #"{"objectId":"a","name":"one of many objects"},"#, count: 3000)
    #expect(try DataFile(#"{"results":[\#(early)\#(last)]}"#).output(.parse).contains(last))
  }

  @Test func `a list of two numbers is no location`() throws {
    let text =
      #"{"results":[{"objectId":"a","range":[1.5,2.5],"at":{"__type":"GeoPoint","latitude":5,"longitude":1}}]}"#
    #expect(try DataFile(text).locationField() == "at")
    #expect(try DataFile(#"{"results":[{"objectId":"a","hours":[7,19]}]}"#).locationField() == nil)
  }

  @Test func `other JSON with results stays as it is`() throws {
    let record = #"{"id":1,"className":"5b","createdAt":"2021-01-01T10:00:00Z"}"#
    #expect(try DataFile(#"{"count":1,"results":[\#(record)]}"#).json() == [record])
  }

  @Test func `a schema types a dashboard's table`() throws {
    let file = try DataFile("objectId,zip,owner,opened\n1,10115,77,2021-01-01T00:00:00.000Z\n") {
      $0.declaredTypes = ["zip": .string, "owner": .pointer(targetClass: "_User"), "opened": .date]
    }
    #expect(
      try file.json() == [
        #"{"_id":"1","zip":"10115","_p_owner":"_User$77","opened":{"$date":"2021-01-01T00:00:00.000Z"}}"#
      ])
  }
}
