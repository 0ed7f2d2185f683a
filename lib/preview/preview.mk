$(BUILD)/font.inc: lib/preview/font.txt | $(BUILD)/flags
	$(embed_text)

$(BUILD)/lib/preview/font.o: $(BUILD)/font.inc
