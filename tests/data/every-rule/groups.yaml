groups:
  cache_prefix_too_short:
    description: Work on ping.
    tools: [ping_1]
  cached_side_effect:
    description: Work on place order.
    tools: [place_order_2]
  cached_volatile:
    description: Work on get time.
    tools: [get_time_3]
  destructive_from_code:
    description: Work on drop table.
    tools: [drop_table_6]
  market_9:
    description: Marks.
    tools: [get_mark_9]
  orders_9:
    description: Orders.
    tools: []
  global_cache_scope:
    description: Work on list holidays.
    tools: [list_holidays_10]
  records_11:
    description: Look up records.
    tools:
    - get_record_11
    - record_0_11
    - record_1_11
    - record_2_11
    - record_3_11
    - record_4_11
    - record_5_11
    - record_6_11
    - record_7_11
    - record_8_11
    - record_9_11
    - record_10_11
    - record_11_11
    - record_12_11
    - record_13_11
    - record_14_11
    - record_15_11
    - record_16_11
    - record_17_11
    - record_18_11
    - record_19_11
    - record_20_11
    - record_21_11
    - record_22_11
    - record_23_11
  inapplicable_keyword:
    description: Work on set pin.
    tools: [set_pin_14]
  invalid_default:
    description: Work on list marks.
    tools: [list_marks_16]
  invalid_example:
    description: Work on get mark.
    tools: [get_mark_17]
  invalid_invalidation:
    description: Work on get order, place order.
    tools: [get_order_18, place_order_18]
  invalid_mcp_header:
    description: Work on get mark.
    tools: [get_mark_19]
  invalid_name:
    description: Work on market.marks.
    tools: [market.marks_20]
  invalid_tool_choice:
    description: Work on ping.
    tools: [ping_23]
  invalid_ttl:
    description: Work on get order.
    tools: [get_order_25]
  limit_exceeded:
    description: Work on get record, record.
    tools:
    - get_record_27
    - record_0_27
    - record_1_27
    - record_2_27
    - record_3_27
    - record_4_27
    - record_5_27
    - record_6_27
    - record_7_27
    - record_8_27
    - record_9_27
    - record_10_27
    - record_11_27
    - record_12_27
    - record_13_27
    - record_14_27
    - record_15_27
    - record_16_27
    - record_17_27
    - record_18_27
    - record_19_27
    - record_20_27
    - record_21_27
    - record_22_27
    - record_23_27
    - record_24_27
    - record_25_27
    - record_26_27
    - record_27_27
    - record_28_27
    - record_29_27
    - record_30_27
    - record_31_27
    - record_32_27
    - record_33_27
    - record_34_27
    - record_35_27
    - record_36_27
    - record_37_27
    - record_38_27
    - record_39_27
    - record_40_27
    - record_41_27
    - record_42_27
    - record_43_27
    - record_44_27
    - record_45_27
    - record_46_27
    - record_47_27
    - record_48_27
    - record_49_27
    - record_50_27
    - record_51_27
    - record_52_27
    - record_53_27
    - record_54_27
    - record_55_27
    - record_56_27
    - record_57_27
    - record_58_27
    - record_59_27
    - record_60_27
    - record_61_27
    - record_62_27
    - record_63_27
    - record_64_27
    - record_65_27
    - record_66_27
    - record_67_27
    - record_68_27
    - record_69_27
    - record_70_27
    - record_71_27
    - record_72_27
    - record_73_27
    - record_74_27
    - record_75_27
    - record_76_27
    - record_77_27
    - record_78_27
    - record_79_27
    - record_80_27
    - record_81_27
    - record_82_27
    - record_83_27
    - record_84_27
    - record_85_27
    - record_86_27
    - record_87_27
    - record_88_27
    - record_89_27
    - record_90_27
    - record_91_27
    - record_92_27
    - record_93_27
    - record_94_27
    - record_95_27
    - record_96_27
    - record_97_27
    - record_98_27
    - record_99_27
    - record_100_27
    - record_101_27
    - record_102_27
    - record_103_27
    - record_104_27
    - record_105_27
    - record_106_27
    - record_107_27
    - record_108_27
    - record_109_27
    - record_110_27
    - record_111_27
    - record_112_27
    - record_113_27
    - record_114_27
    - record_115_27
    - record_116_27
    - record_117_27
    - record_118_27
    - record_119_27
    - record_120_27
    - record_121_27
    - record_122_27
    - record_123_27
    - record_124_27
    - record_125_27
    - record_126_27
    - record_127_27
  literal_credential:
    description: Work on ping.
    tools: [ping_28]
  lost_feature:
    description: Work on ping.
    tools: [ping_29]
  misdeclared_effect:
    description: Work on delete customer.
    tools: [delete_customer_31]
  missing_description:
    description: Work on ping.
    tools: [ping_32]
  missing_properties:
    description: Work on get customer.
    tools: [get_customer_33]
  missing_result_shape:
    description: Work on get hours.
    tools: [get_hours_34]
  misspelt_keyword:
    description: Work on list orders.
    tools: [list_orders_35]
  moved_constraint:
    description: Work on list marks.
    tools: [list_marks_36]
  narrowed_schema:
    description: Work on notify.
    tools: [notify_37]
  needless_deferral:
    description: Work on ping.
    tools: [ping_38]
  market_40:
    description: 종목의 기준가.
    tools: [get_mark_40]
  over_budget:
    description: Work on get record, record.
    tools:
    - get_record_41
    - record_0_41
    - record_1_41
    - record_2_41
    - record_3_41
    - record_4_41
    - record_5_41
    - record_6_41
    - record_7_41
    - record_8_41
    - record_9_41
  records_42:
    description: Look up records.
    tools:
    - get_record_42
    - record_0_42
    - record_1_42
    - record_2_42
    - record_3_42
    - record_4_42
    - record_5_42
    - record_6_42
    - record_7_42
    - record_8_42
    - record_9_42
    - record_10_42
    - record_11_42
    - record_12_42
    - record_13_42
    - record_14_42
    - record_15_42
    - record_16_42
    - record_17_42
    - record_18_42
    - record_19_42
    - record_20_42
    - record_21_42
    - record_22_42
    - record_23_42
    - record_24_42
    - record_25_42
    - record_26_42
    - record_27_42
    - record_28_42
    - record_29_42
    - record_30_42
    - record_31_42
    - record_32_42
    - record_33_42
    - record_34_42
    - record_35_42
    - record_36_42
    - record_37_42
    - record_38_42
    - record_39_42
    - record_40_42
    - record_41_42
    - record_42_42
    - record_43_42
    - record_44_42
    - record_45_42
    - record_46_42
    - record_47_42
    - record_48_42
    - record_49_42
    - record_50_42
    - record_51_42
    - record_52_42
    - record_53_42
    - record_54_42
    - record_55_42
    - record_56_42
    - record_57_42
    - record_58_42
    - record_59_42
    - record_60_42
    - record_61_42
    - record_62_42
    - record_63_42
    - record_64_42
    - record_65_42
    - record_66_42
    - record_67_42
    - record_68_42
    - record_69_42
    - record_70_42
    - record_71_42
    - record_72_42
    - record_73_42
    - record_74_42
    - record_75_42
    - record_76_42
    - record_77_42
    - record_78_42
    - record_79_42
    - record_80_42
    - record_81_42
    - record_82_42
    - record_83_42
    - record_84_42
    - record_85_42
    - record_86_42
    - record_87_42
    - record_88_42
    - record_89_42
    - record_90_42
    - record_91_42
    - record_92_42
    - record_93_42
    - record_94_42
    - record_95_42
    - record_96_42
    - record_97_42
    - record_98_42
    - record_99_42
    - record_100_42
    - record_101_42
    - record_102_42
    - record_103_42
    - record_104_42
    - record_105_42
    - record_106_42
    - record_107_42
    - record_108_42
    - record_109_42
    - record_110_42
    - record_111_42
    - record_112_42
    - record_113_42
    - record_114_42
    - record_115_42
    - record_116_42
    - record_117_42
    - record_118_42
    - record_119_42
    - record_120_42
    - record_121_42
    - record_122_42
    - record_123_42
    - record_124_42
    - record_125_42
    - record_126_42
    - record_127_42
    - record_128_42
    - record_129_42
    - record_130_42
    - record_131_42
    - record_132_42
    - record_133_42
    - record_134_42
    - record_135_42
    - record_136_42
    - record_137_42
    - record_138_42
    - record_139_42
    - record_140_42
    - record_141_42
    - record_142_42
    - record_143_42
    - record_144_42
    - record_145_42
    - record_146_42
    - record_147_42
    - record_148_42
    - record_149_42
    - record_150_42
    - record_151_42
    - record_152_42
    - record_153_42
    - record_154_42
    - record_155_42
    - record_156_42
    - record_157_42
    - record_158_42
    - record_159_42
    - record_160_42
    - record_161_42
    - record_162_42
    - record_163_42
    - record_164_42
    - record_165_42
    - record_166_42
    - record_167_42
    - record_168_42
    - record_169_42
    - record_170_42
    - record_171_42
    - record_172_42
    - record_173_42
    - record_174_42
    - record_175_42
    - record_176_42
    - record_177_42
    - record_178_42
    - record_179_42
    - record_180_42
    - record_181_42
    - record_182_42
    - record_183_42
    - record_184_42
    - record_185_42
    - record_186_42
    - record_187_42
    - record_188_42
    - record_189_42
    - record_190_42
    - record_191_42
    - record_192_42
    - record_193_42
    - record_194_42
    - record_195_42
    - record_196_42
    - record_197_42
    - record_198_42
    - record_199_42
    - record_200_42
    - record_201_42
    - record_202_42
    - record_203_42
    - record_204_42
    - record_205_42
    - record_206_42
    - record_207_42
    - record_208_42
    - record_209_42
    - record_210_42
    - record_211_42
    - record_212_42
    - record_213_42
    - record_214_42
    - record_215_42
    - record_216_42
    - record_217_42
    - record_218_42
    - record_219_42
    - record_220_42
    - record_221_42
    - record_222_42
    - record_223_42
    - record_224_42
    - record_225_42
    - record_226_42
    - record_227_42
    - record_228_42
    - record_229_42
    - record_230_42
    - record_231_42
    - record_232_42
    - record_233_42
    - record_234_42
    - record_235_42
    - record_236_42
    - record_237_42
    - record_238_42
    - record_239_42
    - record_240_42
    - record_241_42
    - record_242_42
    - record_243_42
    - record_244_42
    - record_245_42
    - record_246_42
    - record_247_42
    - record_248_42
    - record_249_42
    - record_250_42
    - record_251_42
    - record_252_42
    - record_253_42
    - record_254_42
    - record_255_42
    - record_256_42
    - record_257_42
    - record_258_42
    - record_259_42
    - record_260_42
    - record_261_42
    - record_262_42
    - record_263_42
    - record_264_42
    - record_265_42
    - record_266_42
    - record_267_42
    - record_268_42
    - record_269_42
    - record_270_42
    - record_271_42
    - record_272_42
    - record_273_42
    - record_274_42
    - record_275_42
    - record_276_42
    - record_277_42
    - record_278_42
    - record_279_42
    - record_280_42
    - record_281_42
    - record_282_42
    - record_283_42
    - record_284_42
    - record_285_42
    - record_286_42
    - record_287_42
    - record_288_42
    - record_289_42
    - record_290_42
    - record_291_42
    - record_292_42
    - record_293_42
    - record_294_42
    - record_295_42
    - record_296_42
    - record_297_42
    - record_298_42
    - record_299_42
    - record_300_42
    - record_301_42
    - record_302_42
    - record_303_42
    - record_304_42
    - record_305_42
    - record_306_42
    - record_307_42
    - record_308_42
    - record_309_42
    - record_310_42
    - record_311_42
    - record_312_42
    - record_313_42
    - record_314_42
    - record_315_42
    - record_316_42
    - record_317_42
    - record_318_42
    - record_319_42
    - record_320_42
    - record_321_42
    - record_322_42
    - record_323_42
    - record_324_42
    - record_325_42
    - record_326_42
    - record_327_42
    - record_328_42
    - record_329_42
    - record_330_42
    - record_331_42
    - record_332_42
    - record_333_42
    - record_334_42
    - record_335_42
    - record_336_42
    - record_337_42
    - record_338_42
    - record_339_42
    - record_340_42
    - record_341_42
    - record_342_42
    - record_343_42
    - record_344_42
    - record_345_42
    - record_346_42
    - record_347_42
    - record_348_42
    - record_349_42
    - record_350_42
    - record_351_42
    - record_352_42
    - record_353_42
    - record_354_42
    - record_355_42
    - record_356_42
    - record_357_42
    - record_358_42
    - record_359_42
    - record_360_42
    - record_361_42
    - record_362_42
    - record_363_42
    - record_364_42
    - record_365_42
    - record_366_42
    - record_367_42
    - record_368_42
    - record_369_42
    - record_370_42
    - record_371_42
    - record_372_42
    - record_373_42
    - record_374_42
    - record_375_42
    - record_376_42
    - record_377_42
    - record_378_42
    - record_379_42
    - record_380_42
    - record_381_42
    - record_382_42
    - record_383_42
    - record_384_42
    - record_385_42
    - record_386_42
    - record_387_42
    - record_388_42
    - record_389_42
    - record_390_42
    - record_391_42
    - record_392_42
    - record_393_42
    - record_394_42
    - record_395_42
    - record_396_42
    - record_397_42
    - record_398_42
    - record_399_42
  programmatic_conflict:
    description: Work on get hours.
    tools: [get_hours_43]
  reference_explosion:
    description: Work on fill.
    tools: [fill_45]
  market_46:
    description: Marks.
    tools: [get_mark_46, get_mark_46]
  browser:
    description: Open pages.
    tools: [open_page_47]
  retired_model:
    description: Work on ping.
    tools: [ping_48]
  schema_too_large:
    description: Work on dig.
    tools: [dig_49]
  strict_programmatic:
    description: Work on get hours.
    tools: [get_hours_50]
  too_many_loaded_tools:
    description: Work on get record, record.
    tools:
    - get_record_51
    - record_0_51
    - record_1_51
    - record_2_51
    - record_3_51
    - record_4_51
    - record_5_51
    - record_6_51
    - record_7_51
    - record_8_51
    - record_9_51
    - record_10_51
    - record_11_51
    - record_12_51
    - record_13_51
    - record_14_51
    - record_15_51
    - record_16_51
    - record_17_51
    - record_18_51
    - record_19_51
    - record_20_51
    - record_21_51
    - record_22_51
    - record_23_51
  issues_52:
    description: Issues and labels.
    tools: [get_label_52]
  labels_52:
    description: Labels.
    tools: [get_label_52]
  uncached_prefix:
    description: Work on get record, record.
    tools:
    - get_record_53
    - record_0_53
    - record_1_53
    - record_2_53
    - record_3_53
    - record_4_53
    - record_5_53
    - record_6_53
    - record_7_53
    - record_8_53
    - record_9_53
    - record_10_53
    - record_11_53
    - record_12_53
    - record_13_53
    - record_14_53
    - record_15_53
    - record_16_53
    - record_17_53
    - record_18_53
    - record_19_53
    - record_20_53
    - record_21_53
    - record_22_53
    - record_23_53
    - record_24_53
    - record_25_53
    - record_26_53
    - record_27_53
    - record_28_53
    - record_29_53
    - record_30_53
    - record_31_53
    - record_32_53
    - record_33_53
    - record_34_53
    - record_35_53
    - record_36_53
    - record_37_53
    - record_38_53
    - record_39_53
    - record_40_53
    - record_41_53
    - record_42_53
    - record_43_53
    - record_44_53
    - record_45_53
    - record_46_53
    - record_47_53
    - record_48_53
    - record_49_53
    - record_50_53
    - record_51_53
    - record_52_53
    - record_53_53
    - record_54_53
    - record_55_53
    - record_56_53
    - record_57_53
    - record_58_53
    - record_59_53
  undefined_required:
    description: Work on get mark.
    tools: [get_mark_54]
  market_55:
    description: Marks and orders.
    tools: [get_mark_55]
  market_56:
    description: Market tools.
    tools: [get_mark_56, list_signals_56]
  market_57:
    description: Marks.
    tools: [get_marks]
  unknown_model:
    description: Work on ping.
    tools: [ping_59]
  unknown_name:
    description: Work on ping.
    tools: [ping_60]
  unsatisfiable_schema:
    description: Work on set plan.
    tools: [set_plan_62]
  unsupported_feature:
    description: Work on get hours.
    tools: [get_hours_63]
  unsupported_schema:
    description: Work on tag order.
    tools: [tag_order_64]
  unsupported_setting:
    description: Work on ping.
    tools: [ping_65]
