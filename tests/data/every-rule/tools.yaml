tools:
  ping_1: {description: Check the line.}
  place_order_2:
    effect: write
    result_cache: {ttl: 30s}
    description: Does it.
  get_time_3:
    effect: read
    volatile: true
    result_cache: {ttl: 30s}
    description: Does it.
  drop_table_6:
    effect: destructive
    allowed_callers: [code_execution]
    returns: {type: boolean}
    description: Does it.
  get_mark_9: {effect: read, description: Does it.}
  list_holidays_10:
    effect: read
    result_cache: {ttl: 1h, scope: global}
    description: Does it.
  get_record_11: {effect: read, description: Does it.}
  record_0_11: {description: Look up a record.}
  record_1_11: {description: Look up a record.}
  record_2_11: {description: Look up a record.}
  record_3_11: {description: Look up a record.}
  record_4_11: {description: Look up a record.}
  record_5_11: {description: Look up a record.}
  record_6_11: {description: Look up a record.}
  record_7_11: {description: Look up a record.}
  record_8_11: {description: Look up a record.}
  record_9_11: {description: Look up a record.}
  record_10_11: {description: Look up a record.}
  record_11_11: {description: Look up a record.}
  record_12_11: {description: Look up a record.}
  record_13_11: {description: Look up a record.}
  record_14_11: {description: Look up a record.}
  record_15_11: {description: Look up a record.}
  record_16_11: {description: Look up a record.}
  record_17_11: {description: Look up a record.}
  record_18_11: {description: Look up a record.}
  record_19_11: {description: Look up a record.}
  record_20_11: {description: Look up a record.}
  record_21_11: {description: Look up a record.}
  record_22_11: {description: Look up a record.}
  record_23_11: {description: Look up a record.}
  set_pin_14:
    parameters:
      properties:
        pin: {type: integer, maxLength: 4}
    description: Does it.
  list_marks_16:
    parameters:
      type: object
      properties:
        limit: {type: integer, default: ten}
    description: Does it.
  get_mark_17:
    parameters:
      type: object
      properties:
        symbol: {type: string}
    examples:
    - {symbol: 7}
    description: Does it.
  get_order_18:
    effect: read
    result_cache: {ttl: 30s}
    description: Does it.
  place_order_18:
    effect: write
    invalidates: [get_orders]
    description: Does it.
  get_mark_19:
    parameters:
      type: object
      properties:
        size: {type: number, x-mcp-header: Size}
    description: Does it.
  market.marks_20: {effect: read, description: Does it.}
  ping_23: {description: Check the line.}
  get_order_25:
    effect: read
    result_cache: {ttl: 0s}
    description: Does it.
  get_record_27: {effect: read, description: Does it.}
  record_0_27: {description: Look up a record.}
  record_1_27: {description: Look up a record.}
  record_2_27: {description: Look up a record.}
  record_3_27: {description: Look up a record.}
  record_4_27: {description: Look up a record.}
  record_5_27: {description: Look up a record.}
  record_6_27: {description: Look up a record.}
  record_7_27: {description: Look up a record.}
  record_8_27: {description: Look up a record.}
  record_9_27: {description: Look up a record.}
  record_10_27: {description: Look up a record.}
  record_11_27: {description: Look up a record.}
  record_12_27: {description: Look up a record.}
  record_13_27: {description: Look up a record.}
  record_14_27: {description: Look up a record.}
  record_15_27: {description: Look up a record.}
  record_16_27: {description: Look up a record.}
  record_17_27: {description: Look up a record.}
  record_18_27: {description: Look up a record.}
  record_19_27: {description: Look up a record.}
  record_20_27: {description: Look up a record.}
  record_21_27: {description: Look up a record.}
  record_22_27: {description: Look up a record.}
  record_23_27: {description: Look up a record.}
  record_24_27: {description: Look up a record.}
  record_25_27: {description: Look up a record.}
  record_26_27: {description: Look up a record.}
  record_27_27: {description: Look up a record.}
  record_28_27: {description: Look up a record.}
  record_29_27: {description: Look up a record.}
  record_30_27: {description: Look up a record.}
  record_31_27: {description: Look up a record.}
  record_32_27: {description: Look up a record.}
  record_33_27: {description: Look up a record.}
  record_34_27: {description: Look up a record.}
  record_35_27: {description: Look up a record.}
  record_36_27: {description: Look up a record.}
  record_37_27: {description: Look up a record.}
  record_38_27: {description: Look up a record.}
  record_39_27: {description: Look up a record.}
  record_40_27: {description: Look up a record.}
  record_41_27: {description: Look up a record.}
  record_42_27: {description: Look up a record.}
  record_43_27: {description: Look up a record.}
  record_44_27: {description: Look up a record.}
  record_45_27: {description: Look up a record.}
  record_46_27: {description: Look up a record.}
  record_47_27: {description: Look up a record.}
  record_48_27: {description: Look up a record.}
  record_49_27: {description: Look up a record.}
  record_50_27: {description: Look up a record.}
  record_51_27: {description: Look up a record.}
  record_52_27: {description: Look up a record.}
  record_53_27: {description: Look up a record.}
  record_54_27: {description: Look up a record.}
  record_55_27: {description: Look up a record.}
  record_56_27: {description: Look up a record.}
  record_57_27: {description: Look up a record.}
  record_58_27: {description: Look up a record.}
  record_59_27: {description: Look up a record.}
  record_60_27: {description: Look up a record.}
  record_61_27: {description: Look up a record.}
  record_62_27: {description: Look up a record.}
  record_63_27: {description: Look up a record.}
  record_64_27: {description: Look up a record.}
  record_65_27: {description: Look up a record.}
  record_66_27: {description: Look up a record.}
  record_67_27: {description: Look up a record.}
  record_68_27: {description: Look up a record.}
  record_69_27: {description: Look up a record.}
  record_70_27: {description: Look up a record.}
  record_71_27: {description: Look up a record.}
  record_72_27: {description: Look up a record.}
  record_73_27: {description: Look up a record.}
  record_74_27: {description: Look up a record.}
  record_75_27: {description: Look up a record.}
  record_76_27: {description: Look up a record.}
  record_77_27: {description: Look up a record.}
  record_78_27: {description: Look up a record.}
  record_79_27: {description: Look up a record.}
  record_80_27: {description: Look up a record.}
  record_81_27: {description: Look up a record.}
  record_82_27: {description: Look up a record.}
  record_83_27: {description: Look up a record.}
  record_84_27: {description: Look up a record.}
  record_85_27: {description: Look up a record.}
  record_86_27: {description: Look up a record.}
  record_87_27: {description: Look up a record.}
  record_88_27: {description: Look up a record.}
  record_89_27: {description: Look up a record.}
  record_90_27: {description: Look up a record.}
  record_91_27: {description: Look up a record.}
  record_92_27: {description: Look up a record.}
  record_93_27: {description: Look up a record.}
  record_94_27: {description: Look up a record.}
  record_95_27: {description: Look up a record.}
  record_96_27: {description: Look up a record.}
  record_97_27: {description: Look up a record.}
  record_98_27: {description: Look up a record.}
  record_99_27: {description: Look up a record.}
  record_100_27: {description: Look up a record.}
  record_101_27: {description: Look up a record.}
  record_102_27: {description: Look up a record.}
  record_103_27: {description: Look up a record.}
  record_104_27: {description: Look up a record.}
  record_105_27: {description: Look up a record.}
  record_106_27: {description: Look up a record.}
  record_107_27: {description: Look up a record.}
  record_108_27: {description: Look up a record.}
  record_109_27: {description: Look up a record.}
  record_110_27: {description: Look up a record.}
  record_111_27: {description: Look up a record.}
  record_112_27: {description: Look up a record.}
  record_113_27: {description: Look up a record.}
  record_114_27: {description: Look up a record.}
  record_115_27: {description: Look up a record.}
  record_116_27: {description: Look up a record.}
  record_117_27: {description: Look up a record.}
  record_118_27: {description: Look up a record.}
  record_119_27: {description: Look up a record.}
  record_120_27: {description: Look up a record.}
  record_121_27: {description: Look up a record.}
  record_122_27: {description: Look up a record.}
  record_123_27: {description: Look up a record.}
  record_124_27: {description: Look up a record.}
  record_125_27: {description: Look up a record.}
  record_126_27: {description: Look up a record.}
  record_127_27: {description: Look up a record.}
  ping_28: {description: Check the line.}
  ping_29: {strict: true, description: Does it.}
  delete_customer_31:
    effect: read
    result_cache: {ttl: 5m}
    description: Does it.
  ping_32: {effect: read}
  get_customer_33:
    parameters:
      customer_id: {type: string}
    description: Does it.
  get_hours_34:
    description: Returns the hours.
    allowed_callers: [code_execution]
  list_orders_35:
    parameters:
      properties:
        limit: {type: integer, max: 50}
    description: Does it.
  list_marks_36:
    strict: true
    parameters:
      type: object
      properties:
        limit: {type: integer, maximum: 50}
    description: Does it.
  notify_37:
    strict: true
    parameters:
      properties:
        to:
          anyOf:
          - type: object
            properties:
              email: {type: string}
            required: [email]
          - type: object
            properties:
              phone: {type: string}
            required: [phone]
    description: Does it.
  ping_38: {description: Check the line.}
  get_mark_40: {description: 종목의 기준가를 읽는다.}
  get_record_41: {effect: read, description: Does it.}
  record_0_41: {description: Look up a record.}
  record_1_41: {description: Look up a record.}
  record_2_41: {description: Look up a record.}
  record_3_41: {description: Look up a record.}
  record_4_41: {description: Look up a record.}
  record_5_41: {description: Look up a record.}
  record_6_41: {description: Look up a record.}
  record_7_41: {description: Look up a record.}
  record_8_41: {description: Look up a record.}
  record_9_41: {description: Look up a record.}
  get_record_42: {effect: read, description: Does it.}
  record_0_42: {description: Look up a record.}
  record_1_42: {description: Look up a record.}
  record_2_42: {description: Look up a record.}
  record_3_42: {description: Look up a record.}
  record_4_42: {description: Look up a record.}
  record_5_42: {description: Look up a record.}
  record_6_42: {description: Look up a record.}
  record_7_42: {description: Look up a record.}
  record_8_42: {description: Look up a record.}
  record_9_42: {description: Look up a record.}
  record_10_42: {description: Look up a record.}
  record_11_42: {description: Look up a record.}
  record_12_42: {description: Look up a record.}
  record_13_42: {description: Look up a record.}
  record_14_42: {description: Look up a record.}
  record_15_42: {description: Look up a record.}
  record_16_42: {description: Look up a record.}
  record_17_42: {description: Look up a record.}
  record_18_42: {description: Look up a record.}
  record_19_42: {description: Look up a record.}
  record_20_42: {description: Look up a record.}
  record_21_42: {description: Look up a record.}
  record_22_42: {description: Look up a record.}
  record_23_42: {description: Look up a record.}
  record_24_42: {description: Look up a record.}
  record_25_42: {description: Look up a record.}
  record_26_42: {description: Look up a record.}
  record_27_42: {description: Look up a record.}
  record_28_42: {description: Look up a record.}
  record_29_42: {description: Look up a record.}
  record_30_42: {description: Look up a record.}
  record_31_42: {description: Look up a record.}
  record_32_42: {description: Look up a record.}
  record_33_42: {description: Look up a record.}
  record_34_42: {description: Look up a record.}
  record_35_42: {description: Look up a record.}
  record_36_42: {description: Look up a record.}
  record_37_42: {description: Look up a record.}
  record_38_42: {description: Look up a record.}
  record_39_42: {description: Look up a record.}
  record_40_42: {description: Look up a record.}
  record_41_42: {description: Look up a record.}
  record_42_42: {description: Look up a record.}
  record_43_42: {description: Look up a record.}
  record_44_42: {description: Look up a record.}
  record_45_42: {description: Look up a record.}
  record_46_42: {description: Look up a record.}
  record_47_42: {description: Look up a record.}
  record_48_42: {description: Look up a record.}
  record_49_42: {description: Look up a record.}
  record_50_42: {description: Look up a record.}
  record_51_42: {description: Look up a record.}
  record_52_42: {description: Look up a record.}
  record_53_42: {description: Look up a record.}
  record_54_42: {description: Look up a record.}
  record_55_42: {description: Look up a record.}
  record_56_42: {description: Look up a record.}
  record_57_42: {description: Look up a record.}
  record_58_42: {description: Look up a record.}
  record_59_42: {description: Look up a record.}
  record_60_42: {description: Look up a record.}
  record_61_42: {description: Look up a record.}
  record_62_42: {description: Look up a record.}
  record_63_42: {description: Look up a record.}
  record_64_42: {description: Look up a record.}
  record_65_42: {description: Look up a record.}
  record_66_42: {description: Look up a record.}
  record_67_42: {description: Look up a record.}
  record_68_42: {description: Look up a record.}
  record_69_42: {description: Look up a record.}
  record_70_42: {description: Look up a record.}
  record_71_42: {description: Look up a record.}
  record_72_42: {description: Look up a record.}
  record_73_42: {description: Look up a record.}
  record_74_42: {description: Look up a record.}
  record_75_42: {description: Look up a record.}
  record_76_42: {description: Look up a record.}
  record_77_42: {description: Look up a record.}
  record_78_42: {description: Look up a record.}
  record_79_42: {description: Look up a record.}
  record_80_42: {description: Look up a record.}
  record_81_42: {description: Look up a record.}
  record_82_42: {description: Look up a record.}
  record_83_42: {description: Look up a record.}
  record_84_42: {description: Look up a record.}
  record_85_42: {description: Look up a record.}
  record_86_42: {description: Look up a record.}
  record_87_42: {description: Look up a record.}
  record_88_42: {description: Look up a record.}
  record_89_42: {description: Look up a record.}
  record_90_42: {description: Look up a record.}
  record_91_42: {description: Look up a record.}
  record_92_42: {description: Look up a record.}
  record_93_42: {description: Look up a record.}
  record_94_42: {description: Look up a record.}
  record_95_42: {description: Look up a record.}
  record_96_42: {description: Look up a record.}
  record_97_42: {description: Look up a record.}
  record_98_42: {description: Look up a record.}
  record_99_42: {description: Look up a record.}
  record_100_42: {description: Look up a record.}
  record_101_42: {description: Look up a record.}
  record_102_42: {description: Look up a record.}
  record_103_42: {description: Look up a record.}
  record_104_42: {description: Look up a record.}
  record_105_42: {description: Look up a record.}
  record_106_42: {description: Look up a record.}
  record_107_42: {description: Look up a record.}
  record_108_42: {description: Look up a record.}
  record_109_42: {description: Look up a record.}
  record_110_42: {description: Look up a record.}
  record_111_42: {description: Look up a record.}
  record_112_42: {description: Look up a record.}
  record_113_42: {description: Look up a record.}
  record_114_42: {description: Look up a record.}
  record_115_42: {description: Look up a record.}
  record_116_42: {description: Look up a record.}
  record_117_42: {description: Look up a record.}
  record_118_42: {description: Look up a record.}
  record_119_42: {description: Look up a record.}
  record_120_42: {description: Look up a record.}
  record_121_42: {description: Look up a record.}
  record_122_42: {description: Look up a record.}
  record_123_42: {description: Look up a record.}
  record_124_42: {description: Look up a record.}
  record_125_42: {description: Look up a record.}
  record_126_42: {description: Look up a record.}
  record_127_42: {description: Look up a record.}
  record_128_42: {description: Look up a record.}
  record_129_42: {description: Look up a record.}
  record_130_42: {description: Look up a record.}
  record_131_42: {description: Look up a record.}
  record_132_42: {description: Look up a record.}
  record_133_42: {description: Look up a record.}
  record_134_42: {description: Look up a record.}
  record_135_42: {description: Look up a record.}
  record_136_42: {description: Look up a record.}
  record_137_42: {description: Look up a record.}
  record_138_42: {description: Look up a record.}
  record_139_42: {description: Look up a record.}
  record_140_42: {description: Look up a record.}
  record_141_42: {description: Look up a record.}
  record_142_42: {description: Look up a record.}
  record_143_42: {description: Look up a record.}
  record_144_42: {description: Look up a record.}
  record_145_42: {description: Look up a record.}
  record_146_42: {description: Look up a record.}
  record_147_42: {description: Look up a record.}
  record_148_42: {description: Look up a record.}
  record_149_42: {description: Look up a record.}
  record_150_42: {description: Look up a record.}
  record_151_42: {description: Look up a record.}
  record_152_42: {description: Look up a record.}
  record_153_42: {description: Look up a record.}
  record_154_42: {description: Look up a record.}
  record_155_42: {description: Look up a record.}
  record_156_42: {description: Look up a record.}
  record_157_42: {description: Look up a record.}
  record_158_42: {description: Look up a record.}
  record_159_42: {description: Look up a record.}
  record_160_42: {description: Look up a record.}
  record_161_42: {description: Look up a record.}
  record_162_42: {description: Look up a record.}
  record_163_42: {description: Look up a record.}
  record_164_42: {description: Look up a record.}
  record_165_42: {description: Look up a record.}
  record_166_42: {description: Look up a record.}
  record_167_42: {description: Look up a record.}
  record_168_42: {description: Look up a record.}
  record_169_42: {description: Look up a record.}
  record_170_42: {description: Look up a record.}
  record_171_42: {description: Look up a record.}
  record_172_42: {description: Look up a record.}
  record_173_42: {description: Look up a record.}
  record_174_42: {description: Look up a record.}
  record_175_42: {description: Look up a record.}
  record_176_42: {description: Look up a record.}
  record_177_42: {description: Look up a record.}
  record_178_42: {description: Look up a record.}
  record_179_42: {description: Look up a record.}
  record_180_42: {description: Look up a record.}
  record_181_42: {description: Look up a record.}
  record_182_42: {description: Look up a record.}
  record_183_42: {description: Look up a record.}
  record_184_42: {description: Look up a record.}
  record_185_42: {description: Look up a record.}
  record_186_42: {description: Look up a record.}
  record_187_42: {description: Look up a record.}
  record_188_42: {description: Look up a record.}
  record_189_42: {description: Look up a record.}
  record_190_42: {description: Look up a record.}
  record_191_42: {description: Look up a record.}
  record_192_42: {description: Look up a record.}
  record_193_42: {description: Look up a record.}
  record_194_42: {description: Look up a record.}
  record_195_42: {description: Look up a record.}
  record_196_42: {description: Look up a record.}
  record_197_42: {description: Look up a record.}
  record_198_42: {description: Look up a record.}
  record_199_42: {description: Look up a record.}
  record_200_42: {description: Look up a record.}
  record_201_42: {description: Look up a record.}
  record_202_42: {description: Look up a record.}
  record_203_42: {description: Look up a record.}
  record_204_42: {description: Look up a record.}
  record_205_42: {description: Look up a record.}
  record_206_42: {description: Look up a record.}
  record_207_42: {description: Look up a record.}
  record_208_42: {description: Look up a record.}
  record_209_42: {description: Look up a record.}
  record_210_42: {description: Look up a record.}
  record_211_42: {description: Look up a record.}
  record_212_42: {description: Look up a record.}
  record_213_42: {description: Look up a record.}
  record_214_42: {description: Look up a record.}
  record_215_42: {description: Look up a record.}
  record_216_42: {description: Look up a record.}
  record_217_42: {description: Look up a record.}
  record_218_42: {description: Look up a record.}
  record_219_42: {description: Look up a record.}
  record_220_42: {description: Look up a record.}
  record_221_42: {description: Look up a record.}
  record_222_42: {description: Look up a record.}
  record_223_42: {description: Look up a record.}
  record_224_42: {description: Look up a record.}
  record_225_42: {description: Look up a record.}
  record_226_42: {description: Look up a record.}
  record_227_42: {description: Look up a record.}
  record_228_42: {description: Look up a record.}
  record_229_42: {description: Look up a record.}
  record_230_42: {description: Look up a record.}
  record_231_42: {description: Look up a record.}
  record_232_42: {description: Look up a record.}
  record_233_42: {description: Look up a record.}
  record_234_42: {description: Look up a record.}
  record_235_42: {description: Look up a record.}
  record_236_42: {description: Look up a record.}
  record_237_42: {description: Look up a record.}
  record_238_42: {description: Look up a record.}
  record_239_42: {description: Look up a record.}
  record_240_42: {description: Look up a record.}
  record_241_42: {description: Look up a record.}
  record_242_42: {description: Look up a record.}
  record_243_42: {description: Look up a record.}
  record_244_42: {description: Look up a record.}
  record_245_42: {description: Look up a record.}
  record_246_42: {description: Look up a record.}
  record_247_42: {description: Look up a record.}
  record_248_42: {description: Look up a record.}
  record_249_42: {description: Look up a record.}
  record_250_42: {description: Look up a record.}
  record_251_42: {description: Look up a record.}
  record_252_42: {description: Look up a record.}
  record_253_42: {description: Look up a record.}
  record_254_42: {description: Look up a record.}
  record_255_42: {description: Look up a record.}
  record_256_42: {description: Look up a record.}
  record_257_42: {description: Look up a record.}
  record_258_42: {description: Look up a record.}
  record_259_42: {description: Look up a record.}
  record_260_42: {description: Look up a record.}
  record_261_42: {description: Look up a record.}
  record_262_42: {description: Look up a record.}
  record_263_42: {description: Look up a record.}
  record_264_42: {description: Look up a record.}
  record_265_42: {description: Look up a record.}
  record_266_42: {description: Look up a record.}
  record_267_42: {description: Look up a record.}
  record_268_42: {description: Look up a record.}
  record_269_42: {description: Look up a record.}
  record_270_42: {description: Look up a record.}
  record_271_42: {description: Look up a record.}
  record_272_42: {description: Look up a record.}
  record_273_42: {description: Look up a record.}
  record_274_42: {description: Look up a record.}
  record_275_42: {description: Look up a record.}
  record_276_42: {description: Look up a record.}
  record_277_42: {description: Look up a record.}
  record_278_42: {description: Look up a record.}
  record_279_42: {description: Look up a record.}
  record_280_42: {description: Look up a record.}
  record_281_42: {description: Look up a record.}
  record_282_42: {description: Look up a record.}
  record_283_42: {description: Look up a record.}
  record_284_42: {description: Look up a record.}
  record_285_42: {description: Look up a record.}
  record_286_42: {description: Look up a record.}
  record_287_42: {description: Look up a record.}
  record_288_42: {description: Look up a record.}
  record_289_42: {description: Look up a record.}
  record_290_42: {description: Look up a record.}
  record_291_42: {description: Look up a record.}
  record_292_42: {description: Look up a record.}
  record_293_42: {description: Look up a record.}
  record_294_42: {description: Look up a record.}
  record_295_42: {description: Look up a record.}
  record_296_42: {description: Look up a record.}
  record_297_42: {description: Look up a record.}
  record_298_42: {description: Look up a record.}
  record_299_42: {description: Look up a record.}
  record_300_42: {description: Look up a record.}
  record_301_42: {description: Look up a record.}
  record_302_42: {description: Look up a record.}
  record_303_42: {description: Look up a record.}
  record_304_42: {description: Look up a record.}
  record_305_42: {description: Look up a record.}
  record_306_42: {description: Look up a record.}
  record_307_42: {description: Look up a record.}
  record_308_42: {description: Look up a record.}
  record_309_42: {description: Look up a record.}
  record_310_42: {description: Look up a record.}
  record_311_42: {description: Look up a record.}
  record_312_42: {description: Look up a record.}
  record_313_42: {description: Look up a record.}
  record_314_42: {description: Look up a record.}
  record_315_42: {description: Look up a record.}
  record_316_42: {description: Look up a record.}
  record_317_42: {description: Look up a record.}
  record_318_42: {description: Look up a record.}
  record_319_42: {description: Look up a record.}
  record_320_42: {description: Look up a record.}
  record_321_42: {description: Look up a record.}
  record_322_42: {description: Look up a record.}
  record_323_42: {description: Look up a record.}
  record_324_42: {description: Look up a record.}
  record_325_42: {description: Look up a record.}
  record_326_42: {description: Look up a record.}
  record_327_42: {description: Look up a record.}
  record_328_42: {description: Look up a record.}
  record_329_42: {description: Look up a record.}
  record_330_42: {description: Look up a record.}
  record_331_42: {description: Look up a record.}
  record_332_42: {description: Look up a record.}
  record_333_42: {description: Look up a record.}
  record_334_42: {description: Look up a record.}
  record_335_42: {description: Look up a record.}
  record_336_42: {description: Look up a record.}
  record_337_42: {description: Look up a record.}
  record_338_42: {description: Look up a record.}
  record_339_42: {description: Look up a record.}
  record_340_42: {description: Look up a record.}
  record_341_42: {description: Look up a record.}
  record_342_42: {description: Look up a record.}
  record_343_42: {description: Look up a record.}
  record_344_42: {description: Look up a record.}
  record_345_42: {description: Look up a record.}
  record_346_42: {description: Look up a record.}
  record_347_42: {description: Look up a record.}
  record_348_42: {description: Look up a record.}
  record_349_42: {description: Look up a record.}
  record_350_42: {description: Look up a record.}
  record_351_42: {description: Look up a record.}
  record_352_42: {description: Look up a record.}
  record_353_42: {description: Look up a record.}
  record_354_42: {description: Look up a record.}
  record_355_42: {description: Look up a record.}
  record_356_42: {description: Look up a record.}
  record_357_42: {description: Look up a record.}
  record_358_42: {description: Look up a record.}
  record_359_42: {description: Look up a record.}
  record_360_42: {description: Look up a record.}
  record_361_42: {description: Look up a record.}
  record_362_42: {description: Look up a record.}
  record_363_42: {description: Look up a record.}
  record_364_42: {description: Look up a record.}
  record_365_42: {description: Look up a record.}
  record_366_42: {description: Look up a record.}
  record_367_42: {description: Look up a record.}
  record_368_42: {description: Look up a record.}
  record_369_42: {description: Look up a record.}
  record_370_42: {description: Look up a record.}
  record_371_42: {description: Look up a record.}
  record_372_42: {description: Look up a record.}
  record_373_42: {description: Look up a record.}
  record_374_42: {description: Look up a record.}
  record_375_42: {description: Look up a record.}
  record_376_42: {description: Look up a record.}
  record_377_42: {description: Look up a record.}
  record_378_42: {description: Look up a record.}
  record_379_42: {description: Look up a record.}
  record_380_42: {description: Look up a record.}
  record_381_42: {description: Look up a record.}
  record_382_42: {description: Look up a record.}
  record_383_42: {description: Look up a record.}
  record_384_42: {description: Look up a record.}
  record_385_42: {description: Look up a record.}
  record_386_42: {description: Look up a record.}
  record_387_42: {description: Look up a record.}
  record_388_42: {description: Look up a record.}
  record_389_42: {description: Look up a record.}
  record_390_42: {description: Look up a record.}
  record_391_42: {description: Look up a record.}
  record_392_42: {description: Look up a record.}
  record_393_42: {description: Look up a record.}
  record_394_42: {description: Look up a record.}
  record_395_42: {description: Look up a record.}
  record_396_42: {description: Look up a record.}
  record_397_42: {description: Look up a record.}
  record_398_42: {description: Look up a record.}
  record_399_42: {description: Look up a record.}
  get_hours_43:
    allowed_callers: [code_execution]
    returns: {type: number}
    description: Does it.
  fill_45:
    parameters: {$ref: '#/schemas/A'}
    description: Does it.
  get_mark_46: {effect: read, description: Does it.}
  open_page_47: {effect: read, description: Does it.}
  ping_48: {description: Check the line.}
  dig_49:
    strict: true
    parameters:
      properties:
        a:
          properties:
            b:
              properties:
                c:
                  properties:
                    d:
                      properties:
                        e:
                          properties:
                            f: {type: string}
    description: Does it.
  get_hours_50:
    strict: true
    allowed_callers: [code_execution]
    returns: {type: number}
    description: Does it.
  get_record_51: {effect: read, description: Does it.}
  record_0_51: {description: Look up a record.}
  record_1_51: {description: Look up a record.}
  record_2_51: {description: Look up a record.}
  record_3_51: {description: Look up a record.}
  record_4_51: {description: Look up a record.}
  record_5_51: {description: Look up a record.}
  record_6_51: {description: Look up a record.}
  record_7_51: {description: Look up a record.}
  record_8_51: {description: Look up a record.}
  record_9_51: {description: Look up a record.}
  record_10_51: {description: Look up a record.}
  record_11_51: {description: Look up a record.}
  record_12_51: {description: Look up a record.}
  record_13_51: {description: Look up a record.}
  record_14_51: {description: Look up a record.}
  record_15_51: {description: Look up a record.}
  record_16_51: {description: Look up a record.}
  record_17_51: {description: Look up a record.}
  record_18_51: {description: Look up a record.}
  record_19_51: {description: Look up a record.}
  record_20_51: {description: Look up a record.}
  record_21_51: {description: Look up a record.}
  record_22_51: {description: Look up a record.}
  record_23_51: {description: Look up a record.}
  get_label_52: {effect: read, description: Does it.}
  get_record_53: {effect: read, description: Does it.}
  record_0_53: {description: Look up a record.}
  record_1_53: {description: Look up a record.}
  record_2_53: {description: Look up a record.}
  record_3_53: {description: Look up a record.}
  record_4_53: {description: Look up a record.}
  record_5_53: {description: Look up a record.}
  record_6_53: {description: Look up a record.}
  record_7_53: {description: Look up a record.}
  record_8_53: {description: Look up a record.}
  record_9_53: {description: Look up a record.}
  record_10_53: {description: Look up a record.}
  record_11_53: {description: Look up a record.}
  record_12_53: {description: Look up a record.}
  record_13_53: {description: Look up a record.}
  record_14_53: {description: Look up a record.}
  record_15_53: {description: Look up a record.}
  record_16_53: {description: Look up a record.}
  record_17_53: {description: Look up a record.}
  record_18_53: {description: Look up a record.}
  record_19_53: {description: Look up a record.}
  record_20_53: {description: Look up a record.}
  record_21_53: {description: Look up a record.}
  record_22_53: {description: Look up a record.}
  record_23_53: {description: Look up a record.}
  record_24_53: {description: Look up a record.}
  record_25_53: {description: Look up a record.}
  record_26_53: {description: Look up a record.}
  record_27_53: {description: Look up a record.}
  record_28_53: {description: Look up a record.}
  record_29_53: {description: Look up a record.}
  record_30_53: {description: Look up a record.}
  record_31_53: {description: Look up a record.}
  record_32_53: {description: Look up a record.}
  record_33_53: {description: Look up a record.}
  record_34_53: {description: Look up a record.}
  record_35_53: {description: Look up a record.}
  record_36_53: {description: Look up a record.}
  record_37_53: {description: Look up a record.}
  record_38_53: {description: Look up a record.}
  record_39_53: {description: Look up a record.}
  record_40_53: {description: Look up a record.}
  record_41_53: {description: Look up a record.}
  record_42_53: {description: Look up a record.}
  record_43_53: {description: Look up a record.}
  record_44_53: {description: Look up a record.}
  record_45_53: {description: Look up a record.}
  record_46_53: {description: Look up a record.}
  record_47_53: {description: Look up a record.}
  record_48_53: {description: Look up a record.}
  record_49_53: {description: Look up a record.}
  record_50_53: {description: Look up a record.}
  record_51_53: {description: Look up a record.}
  record_52_53: {description: Look up a record.}
  record_53_53: {description: Look up a record.}
  record_54_53: {description: Look up a record.}
  record_55_53: {description: Look up a record.}
  record_56_53: {description: Look up a record.}
  record_57_53: {description: Look up a record.}
  record_58_53: {description: Look up a record.}
  record_59_53: {description: Look up a record.}
  get_mark_54:
    parameters:
      type: object
      properties:
        symbol: {type: string}
      required: [symbols]
    description: Does it.
  get_mark_55: {effect: read, description: Does it.}
  place_order_55: {effect: write, description: Does it.}
  get_mark_56: {effect: read, description: Does it.}
  list_signals_56: {effect: read, description: Does it.}
  get_mark_57: {effect: read, description: Does it.}
  ping_59: {description: Check the line.}
  ping_60:
    overrides:
      cluade: {strict: true}
    description: Does it.
  set_plan_62:
    parameters:
      properties:
        plan:
          type: string
          enum: [1, 2]
    description: Does it.
  get_hours_63:
    allowed_callers: [code_execution]
    returns: {type: number}
    description: Does it.
  tag_order_64:
    strict: true
    parameters:
      type: object
      properties:
        tags:
          type: object
          additionalProperties: {type: string}
    description: Does it.
  ping_65: {description: Check the line.}
