/* NVTX. Ranges and marks appear in the trace that UNWARP_TRACE writes; the rest are hints. */
#ifndef UNWARP_NVTX3_NVTOOLSEXT_H
#define UNWARP_NVTX3_NVTOOLSEXT_H

#include <stddef.h>
#include <stdint.h>
#include <unwarp/profile.h>

/* Programs count on NVTX to declare these. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define UNWARP_NVTX static __inline__

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;
typedef enum {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;
typedef enum {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union {
  const char *ascii;
  const wchar_t *unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_t;

/* A registered string's handle is a copy of its text, kept for good. */
UNWARP_NVTX nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t Domain,
                                                         const char *Text) {
  (void)Domain;
  return (nvtxStringHandle_t)__builtin_strdup(Text);
}

UNWARP_NVTX const char *unwarpNvtxText(const nvtxEventAttributes_t *Event) {
  if (Event->messageType == NVTX_MESSAGE_TYPE_ASCII && Event->message.ascii)
    return Event->message.ascii;
  if (Event->messageType == NVTX_MESSAGE_TYPE_REGISTERED && Event->message.registered)
    return (const char *)Event->message.registered;
  return "unnamed";
}

UNWARP_NVTX void nvtxMarkA(const char *Text) { unwarpMark(Text); }
UNWARP_NVTX int nvtxRangePushA(const char *Text) { return unwarpPushRange(Text); }
UNWARP_NVTX int nvtxRangePop(void) { return unwarpPopRange(); }
UNWARP_NVTX nvtxRangeId_t nvtxRangeStartA(const char *Text) { return unwarpStartRange(Text); }
UNWARP_NVTX void nvtxRangeEnd(nvtxRangeId_t Range) { unwarpEndRange(Range); }

UNWARP_NVTX void nvtxMarkEx(const nvtxEventAttributes_t *Event) {
  nvtxMarkA(unwarpNvtxText(Event));
}
UNWARP_NVTX int nvtxRangePushEx(const nvtxEventAttributes_t *Event) {
  return nvtxRangePushA(unwarpNvtxText(Event));
}
UNWARP_NVTX nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t *Event) {
  return nvtxRangeStartA(unwarpNvtxText(Event));
}

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA

/* All domains are one. */
UNWARP_NVTX nvtxDomainHandle_t nvtxDomainCreateA(const char *Name) {
  return (void)Name, (nvtxDomainHandle_t)0;
}
UNWARP_NVTX void nvtxDomainDestroy(nvtxDomainHandle_t Domain) { (void)Domain; }
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA
#define nvtxDomainMarkEx(domain, event) ((void)(domain), nvtxMarkEx(event))
#define nvtxDomainRangePushEx(domain, event) ((void)(domain), nvtxRangePushEx(event))
#define nvtxDomainRangePop(domain) ((void)(domain), nvtxRangePop())
#define nvtxDomainRangeStartEx(domain, event) ((void)(domain), nvtxRangeStartEx(event))
#define nvtxDomainRangeEnd(domain, range) ((void)(domain), nvtxRangeEnd(range))

#define UNWARP_NVTX_NAMER(function, Object)                                                        \
  UNWARP_NVTX void function(Object Named, const char *Name) { (void)Named, (void)Name; }
UNWARP_NVTX_NAMER(nvtxNameOsThreadA, uint32_t)
UNWARP_NVTX_NAMER(nvtxNameCategoryA, uint32_t)
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxNameCategory nvtxNameCategoryA

#endif
