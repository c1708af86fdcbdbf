#pragma once
// enumsmith: {prefix: LOG_LEVEL_, labels: lowercase, sentinels: "*_COUNT"}
typedef enum {
  LOG_LEVEL_DEBUG,
  LOG_LEVEL_INFO,
  LOG_LEVEL_ERROR, // enumsmith: "failure"
  LOG_LEVEL_COUNT
} log_level_t;
