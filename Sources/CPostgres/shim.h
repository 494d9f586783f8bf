#if __has_include(<postgresql/libpq-fe.h>)
#include <postgresql/libpq-fe.h>
#else
#include <libpq-fe.h>
#endif

/// The functions that GeoQuery calls, with the header's types. They are loaded at run time.
typedef struct {
  __typeof__(PQconninfoParse) *conninfoParse;
  __typeof__(PQconninfoFree) *conninfoFree;
  __typeof__(PQconnectdbParams) *connectdbParams;
  __typeof__(PQstatus) *status;
  __typeof__(PQerrorMessage) *errorMessage;
  __typeof__(PQfinish) *finish;
  __typeof__(PQsetNoticeProcessor) *setNoticeProcessor;
  __typeof__(PQsetnonblocking) *setnonblocking;
  __typeof__(PQsocket) *socket;
  __typeof__(PQsendQuery) *sendQuery;
  __typeof__(PQsendQueryParams) *sendQueryParams;
  __typeof__(PQsetSingleRowMode) *setSingleRowMode;
  __typeof__(PQflush) *flush;
  __typeof__(PQconsumeInput) *consumeInput;
  __typeof__(PQisBusy) *isBusy;
  __typeof__(PQgetResult) *getResult;
  __typeof__(PQresultStatus) *resultStatus;
  __typeof__(PQresultErrorField) *resultErrorField;
  __typeof__(PQntuples) *ntuples;
  __typeof__(PQnfields) *nfields;
  __typeof__(PQgetisnull) *getisnull;
  __typeof__(PQgetvalue) *getvalue;
  __typeof__(PQclear) *clear;
} LibPQ;
