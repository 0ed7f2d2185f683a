$(BUILD)/font.inc: lib/preview/font.txt | $(BUILD)/flags
	$(embed_text)

$(BUILD)/lib/preview/font.o: $(BUILD)/font.inc

$(BUILD)/page.inc: $(sort $(wildcard lib/preview/page/*)) | $(BUILD)/flags
	$(embed_text)

$(BUILD)/lib/preview/page.o: $(BUILD)/page.inc
