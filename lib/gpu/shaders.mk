$(BUILD)/shaders.inc: $(sort $(wildcard lib/gpu/shaders/*)) | $(BUILD)/flags
	$(embed_text)

$(BUILD)/lib/gpu/template.o: $(BUILD)/shaders.inc
