import TestSupport
import Testing

@Suite(.timeLimit(.minutes(30)))
struct ServerTests {
  #if os(Linux)
    @Test func `a run that uses no server loads no network library`() async throws {
      let outcome = try await run("LD_DEBUG=files geoquery find --count $CITIES")
      #expect(outcome.status == 0 && outcome.errors.contains("file=libc.so"))
      for library in ["libmongoc", "libcurl", "libmicrohttpd"] { #expect(!outcome.errors.contains(library)) }
    }
  #endif

  @Test(arguments: [
    ("--mongo mongodb://127.0.0.1/db", "needs --collection"), ("--collection c $CITIES", "not both"),
    ("--collection c --format csv", "is for data files"),
  ])
  func `check refuses flags that do not go together`(flags: String, wording: String) async throws {
    let outcome = try await run("geoquery check \(flags)")
    #expect(outcome.status == 2 && outcome.errors.contains(wording))
  }
}
