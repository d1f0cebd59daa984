# yaml-language-server: $schema=../schemas/catalog.schema.json
groups:
  operations:
    description: >-
      Service health, log search, restarting a service, and listing system alerts.
      Also backfills missing or wrong candles.
    tools:
      - get_service_health
      - search_logs
      - restart_service
      - list_alerts
      - backfill_candles

tools:
  get_service_health:
    description: 모든 서비스의 가동 여부, 마지막 하트비트, 거래소 연결 상태, 시세 수신 지연을 조회한다.
    questions:
      - 거래소 연결 상태 괜찮아?
    effect: read
    volatile: true

  search_logs:
    description: 서비스 하나의 최근 로그를 심각도와 검색어로 걸러 최신순으로 보여 준다.
    questions:
      - 최근 오류 로그 찾아 줘.
    parameters:
      type: object
      properties:
        service: &service
          type: string
          description: 대상 서비스의 이름.
          enum: [market-feed, order-gateway, strategy-runner, risk-engine, research-worker]
        query: {type: string, maxLength: 200, description: 주문 ID나 오류 코드처럼 로그에서 찾을 문자열.}
        min_level:
          type: string
          description: 이 심각도 이상의 로그만 가져온다.
          enum: [debug, info, warning, error]
          default: warning
        minutes: {type: integer, minimum: 1, maximum: 1440, default: 60, description: 거슬러 볼 시간(분).}
        limit: {type: integer, minimum: 1, maximum: 500, default: 100, description: 가져올 최대 줄 수.}
      required: [service]
    effect: read
    volatile: true

  restart_service:
    description: >-
      서비스를 내렸다가 다시 띄운다.
      장중에 order-gateway를 재시작하면 약 30초 동안 주문이 거부된다.
    questions:
      - 주문 서비스 재시작해 줘.
    parameters:
      type: object
      properties:
        service: *service
        drain_seconds:
          type: integer
          description: 처리 중인 요청이 끝나기를 기다릴 시간(초). 0이면 바로 종료한다.
          minimum: 0
          maximum: 300
          default: 30
        reason: {type: string, minLength: 5, maxLength: 200, description: 감사 로그에 남길 재시작 사유.}
      required: [service, reason]
    effect: destructive
    invalidates: []

  list_alerts:
    description: 시세 끊김, 주문 거부 급증, 디스크 부족처럼 아직 해소되지 않은 시스템 경보를 조회한다.
    questions:
      - 아직 해소 안 된 경보가 있어?
    parameters:
      type: object
      properties:
        service: *service
        min_severity:
          type: string
          description: 이 심각도 이상의 경보만 가져온다.
          enum: [info, warning, critical]
          default: warning
    effect: read
    volatile: true

  backfill_candles:
    description: >-
      빠졌거나 잘못 저장된 봉을 거래소에서 다시 받아 채운다.
      저장이 끝나면 고친 봉의 수를 돌려준다.
    questions:
      - 어제 빠진 봉 다시 받아서 채워 줘.
    parameters:
      type: object
      properties:
        symbol: {$ref: "#/schemas/Symbol"}
        period: {$ref: "#/schemas/DateRange"}
      required: [symbol, period]
    effect: write
    invalidates: [get_candles]
